package external

import (
	"crypto/tls"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/grpcwire"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// Messages are spelled out, so that the tests do not share a mistake with the encoder.
const (
	// reference names the object "o", with the metadata queueFromEnv=mail.
	reference = "\x0a\x01o\x1a\x14\x0a\x0cqueueFromEnv\x12\x04mail"
	active    = "\x08\x01"
	inactive  = "\x08\x00"
)

// open starts a call to a server, which is an address after http:// or https://.
func open(t *testing.T, server, method, message string) grpc.ClientStream {
	t.Helper()
	scheme, address, _ := strings.Cut(server, "://")
	transport := insecure.NewCredentials()
	if scheme == "https" {
		transport = credentials.NewTLS(&tls.Config{InsecureSkipVerify: true})
	}
	client, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	stream, err := client.NewStream(t.Context(), &grpc.StreamDesc{ServerStreams: true}, servicePath+method, grpc.ForceCodec(grpcwire.Codec{}))
	require.NoError(t, err)
	require.NoError(t, stream.SendMsg([]byte(message)))
	return stream
}

func receive(t *testing.T, stream grpc.ClientStream) string {
	t.Helper()
	var message []byte
	require.NoError(t, stream.RecvMsg(&message))
	return string(message)
}

func call(t *testing.T, server, method, message string) string {
	t.Helper()
	stream := open(t, server, method, message)
	response := receive(t, stream)
	assert.ErrorIs(t, stream.RecvMsg(new([]byte)), io.EOF)
	return response
}

func expect(t *testing.T, host *standintest.Host, parameters map[string]string) string {
	t.Helper()
	parameters["scalerAddress"] = "scaler:6000"
	trigger := standin.ResolvedTrigger{Type: "external", Parameters: parameters}
	plan, ok := Protocol{}.Plan(trigger)
	require.True(t, ok)
	require.NoError(t, host.Expect(trigger))
	return plan.Subject
}

func TestPlan(t *testing.T) {
	for target, want := range map[string]string{
		"scaler.shop:6000":        "scaler.shop:6000",
		"dns:///scaler.shop:6000": "scaler.shop:6000",
		"scaler.shop":             "scaler.shop:443",
		"[2001:db8::1]:6000":      "[2001:db8::1]:6000",
		"http://scaler.shop:6000": "",
		"unix:///run/scaler":      "",
		"scaler:6000/path":        "",
		"scaler:99999":            "",
		"scaler:":                 "",
		":6000":                   "",
		"%":                       "",
		"":                        "",
	} {
		plan, ok := Protocol{}.Plan(standin.ResolvedTrigger{Type: "external-push", Parameters: map[string]string{"scalerAddress": target}})
		assert.Equal(t, want != "", ok, target)
		assert.Equal(t, want, strings.Join(plan.Addresses, " "), target)
		assert.Equal(t, ok, len(plan.Supplied) > 0, target)
	}
	_, ok := Protocol{}.Plan(standin.ResolvedTrigger{Type: "kafka", Parameters: map[string]string{"scalerAddress": "scaler:6000"}})
	assert.False(t, ok)
}

func TestCalls(t *testing.T) {
	for _, scheme := range []string{"http://", "https://"} {
		host := standintest.Start(t, Protocol{})
		server := scheme + host.Address
		subject := expect(t, host, map[string]string{"queue": "mail"})
		assert.Equal(t, "\x0a\x08\x0a\x04load\x10\x0a", call(t, server, "GetMetricSpec", reference))
		assert.Equal(t, inactive, call(t, server, "IsActive", reference))
		host.SetLoad(42)
		assert.Equal(t, active, call(t, server, "IsActive", reference))
		assert.Equal(t, "\x0a\x08\x0a\x04load\x10\x2a", call(t, server, "GetMetrics", "\x0a\x19"+reference+"\x12\x04load"))
		assert.Equal(t, []string{"IsActive metadata=queue", "GetMetrics metricName=load metadata=queue"}, host.Requests(subject))
	}
}

func TestStreamSendsEachChange(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	stream := open(t, "http://"+host.Address, "StreamIsActive", reference)
	assert.Equal(t, inactive, receive(t, stream))
	host.SetLoad(1)
	assert.Equal(t, active, receive(t, stream))
	host.SetLoad(0)
	assert.Equal(t, inactive, receive(t, stream))
}

func TestCallIsRecordedForItsOwnTrigger(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	mail := expect(t, host, map[string]string{"queue": "mail", "password": "from an authentication"})
	post := expect(t, host, map[string]string{"queue": "post"})
	call(t, "http://"+host.Address, "IsActive", reference)
	assert.NotEmpty(t, host.Requests(mail))
	assert.Empty(t, host.Requests(post))
}

func TestWhatIsNotUnderstoodIsNoRefusal(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	for method, want := range map[string]codes.Code{"StreamMetricSpec": codes.Unimplemented, "GetMetrics": codes.Internal} {
		err := open(t, "http://"+host.Address, method, "\xff").RecvMsg(new([]byte))
		assert.Equal(t, want, status.Code(err))
		assert.NotContains(t, err.Error(), verdict.RealRefusal)
	}
}
