package monitoring

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/grpcwire"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
)

func TestPubSubAndPrometheusShareTheAddress(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(7)
	client, err := grpc.NewClient(host.Address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.ForceCodec(grpcwire.Codec{})))
	require.NoError(t, err)
	defer client.Close()
	query := func(metric string) (answer []byte) {
		text := "fetch pubsub_subscription | metric 'pubsub.googleapis.com/subscription/" + metric + "' | filter (resource.subscription_id == 'orders')"
		require.NoError(t, client.Invoke(t.Context(), "/google.monitoring.v3.QueryService/QueryTimeSeries", grpcwire.AppendBytes(nil, queryText, []byte(text)), &answer))
		return answer
	}
	// These are the fields time_series_data, point_data, values and int64_value, each in the one before.
	withValue := func(value byte) []byte { return []byte{0x4a, 6, 0x12, 4, 0x0a, 2, 0x10, value} }
	assert.Equal(t, withValue(7), query("ack_message_count"))
	host.SetConsumers(0)
	assert.Equal(t, withValue(0), query("ack_message_count"))
	assert.Equal(t, withValue(7), query("num_undelivered_messages"))
	assert.Equal(t, withValue(7), query("oldest_unacked_message_age"))

	plan, _ := Protocol{}.Plan(standin.ResolvedTrigger{Type: "gcp-pubsub", Parameters: map[string]string{"subscriptionName": "projects/a/subscriptions/orders", standin.PodIdentity: "gcp"}})
	assert.Len(t, host.Requests(plan.Subject), 3)

	response, err := http.Get("http://" + host.Address + "/v1/projects/a/location/global/prometheus/api/v1/query?query=up")
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
}
