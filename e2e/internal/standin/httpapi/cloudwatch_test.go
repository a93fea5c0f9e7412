package httpapi_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	cbor "k8s.io/apimachinery/pkg/runtime/serializer/cbor/direct"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
)

type object = map[string]any

func metric(pairs ...string) standin.ResolvedTrigger {
	usual := []string{
		"namespace", "Shop", "metricName", "Jobs", "dimensionValue", "orders; eu",
		"awsRegion", "eu-west-1", "awsAccessKeyID", "id", "awsSecretAccessKey", "word",
	}
	return trigger("aws-cloudwatch", append(usual, pairs...)...)
}

// askByQuery takes the fields of one query, and a window of five minutes.
func askByQuery(t *testing.T, host *standintest.Host, fields map[string]string) string {
	t.Helper()
	form := url.Values{"Action": {"GetMetricData"}, "StartTime": {"2025-03-01T10:00:00Z"}, "EndTime": {"2025-03-01T10:05:00Z"}}
	for name, value := range fields {
		form.Set("MetricDataQueries.member.1."+name, value)
	}
	_, body := send(t, http.MethodPost, "http://"+host.Address, form.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	return body
}

func askByCBOR(t *testing.T, host *standintest.Host, document any) received {
	t.Helper()
	body, err := cbor.Marshal(document)
	require.NoError(t, err)
	address := "http://" + host.Address + "/service/GraniteServiceVersion20100801/operation/GetMetricData"
	return exchange(t, http.MethodPost, address, string(body), http.Header{"Content-Type": {"application/cbor"}})
}

func TestCloudWatchAddresses(t *testing.T) {
	assertAddress(t, "monitoring.eu-west-1.amazonaws.com:443", metric())
	assertAddress(t, "monitoring.eu-west-1.amazonaws.com:443", metric("metricName", "", "expression", "SELECT 1"))
	assertAddress(t, "localstack:4566", metric("awsEndpoint", "http://localstack:4566"))
	assertAddress(t, "", metric("metricName", ""))
	assertAddress(t, "", metric("awsSecretAccessKey", ""))
	assertAddress(t, "monitoring.eu-west-1.amazonaws.com:443", metric("awsRoleArn", "arn"))
	assertAddress(t, "monitoring.eu-west-1.amazonaws.com:443", metric("identityOwner", "operator"))
}

func TestCloudWatchRecordsBothProtocolsAlike(t *testing.T) {
	host := start(t)
	subject := expect(t, host, metric())

	body := askByQuery(t, host, map[string]string{
		"Id": "c1", "MetricStat.Period": "60", "MetricStat.Stat": "Sum",
		"MetricStat.Metric.Namespace": "Shop", "MetricStat.Metric.MetricName": "Jobs",
		"MetricStat.Metric.Dimensions.member.1.Name": "Queue", "MetricStat.Metric.Dimensions.member.1.Value": "orders",
		"MetricStat.Metric.Dimensions.member.2.Name": "Zone", "MetricStat.Metric.Dimensions.member.2.Value": "eu",
	})
	assert.Contains(t, body, "<MetricDataResults><member><Values><member>42</member></Values></member></MetricDataResults>")

	dimensions := []object{{"Name": "Queue", "Value": "orders"}, {"Name": "Zone", "Value": "eu"}}
	stat := object{"Period": 60, "Stat": "Sum", "Metric": object{"Namespace": "Shop", "MetricName": "Jobs", "Dimensions": dimensions}}
	response := askByCBOR(t, host, object{
		"StartTime": "2025-03-01T11:30:00Z", "EndTime": "2025-03-01T11:35:00Z",
		"MetricDataQueries": []object{{"Id": "c1", "MetricStat": stat}},
	})
	assert.Equal(t, "rpc-v2-cbor", response.header.Get("Smithy-Protocol"))
	decoded, err := cbor.Diagnose([]byte(response.body))
	require.NoError(t, err)
	assert.JSONEq(t, `{"MetricDataResults": [{"Values": [42]}]}`, decoded)

	want := "GetMetricData Namespace=Shop MetricName=Jobs Name=Queue;Zone Value=orders;eu Stat=Sum Period=60 window=5m0s"
	assert.Equal(t, []string{want}, host.Requests(subject))
	assert.Empty(t, host.Requests(expect(t, host, metric("dimensionValue", "refunds;eu"))))
}

func TestCloudWatchGoesByAnExpressionFirst(t *testing.T) {
	host := start(t)
	subject := expect(t, host, metric("expression", "SELECT 1"))
	askByQuery(t, host, map[string]string{"Expression": "SELECT 1", "Period": "60"})
	assert.Equal(t, []string{"GetMetricData Expression=SELECT 1 Period=60 window=5m0s"}, host.Requests(subject))
}

func TestCloudWatchDoesNotGuessAtOtherRequests(t *testing.T) {
	host := start(t)
	for _, document := range []any{"no map", object{"StartTime": "2025-03-01T11:30:00Z"}} {
		assert.Equal(t, http.StatusNotImplemented, askByCBOR(t, host, document).status, document)
	}
}
