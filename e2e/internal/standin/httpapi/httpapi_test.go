package httpapi_test

import (
	"crypto/tls"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/httpapi"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

const load = 42

func start(t *testing.T) *standintest.Host {
	t.Helper()
	host := standintest.Start(t, httpapi.Protocol{})
	host.SetLoad(load)
	return host
}

// trigger takes its parameters as pairs of a key and a value.
func trigger(triggerType string, pairs ...string) standin.ResolvedTrigger {
	parameters := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		parameters[pairs[i]] = pairs[i+1]
	}
	return standin.ResolvedTrigger{Type: triggerType, Parameters: parameters}
}

// expect prepares the server for a trigger, and returns its subject.
func expect(t *testing.T, host *standintest.Host, wanted standin.ResolvedTrigger) string {
	t.Helper()
	plan, ok := httpapi.Protocol{}.Plan(wanted)
	require.True(t, ok)
	require.NoError(t, host.Expect(wanted))
	return plan.Subject
}

// assertAddress takes "" to mean that the trigger cannot be served.
func assertAddress(t *testing.T, want string, planned standin.ResolvedTrigger) {
	t.Helper()
	plan, ok := httpapi.Protocol{}.Plan(planned)
	assert.Equal(t, want != "", ok, planned)
	assert.Equal(t, want, strings.Join(plan.Addresses, " "), planned)
}

// received is a response whose body has been read.
type received struct {
	status int
	header http.Header
	body   string
}

func exchange(t *testing.T, method, url, body string, header http.Header) received {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header = header
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport}).Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return received{response.StatusCode, response.Header, string(text)}
}

func send(t *testing.T, method, url, body string, header http.Header) (int, string) {
	t.Helper()
	response := exchange(t, method, url, body, header)
	return response.status, response.body
}

func get(t *testing.T, host *standintest.Host, target string) (int, string) {
	t.Helper()
	return send(t, http.MethodGet, "http://"+host.Address+target, "", nil)
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"http://prometheus.monitoring:9090": "prometheus.monitoring:9090",
		"http://mimir/prometheus":           "mimir:80",
		"https://user:word@thanos.example":  "thanos.example:443",
		"http://[2001:db8::1]:9090":         "[2001:db8::1]:9090",
		"prometheus.monitoring:9090":        "",
		"tcp://prometheus:9090":             "",
		"http://prometheus:99999":           "",
		"http://prometheus:0":               "",
		"http://<host>:<port>":              "",
		"http://:9090":                      "",
		"":                                  "",
	} {
		assertAddress(t, want, trigger("prometheus", "serverAddress", address, "query", "up"))
	}
}

func TestOtherTypesAreNotServed(t *testing.T) {
	other := trigger("kafka", "serverAddress", "http://server", "query", "up")
	assertAddress(t, "", other)
	assert.Error(t, start(t).Expect(other))
}

func TestUnknownRequestIsNoRefusal(t *testing.T) {
	status, body := get(t, start(t), "/api/v1/labels")
	assert.Equal(t, http.StatusNotImplemented, status)
	assert.NotContains(t, body, verdict.RealRefusal)
}

func FuzzPlan(f *testing.F) {
	for _, seed := range []string{"", "xkqz", "%", "http://a", `a.#(b=="c").#`, `a{b="c"}`, "a.\xff", `a\`} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(_ *testing.T, address, text string) {
		for _, triggerType := range []string{
			"prometheus", "loki", "datadog", "nats-jetstream", "aws-sqs-queue", "aws-cloudwatch", "azure-queue", "azure-servicebus", "metrics-api",
		} {
			httpapi.Protocol{}.Plan(standin.ResolvedTrigger{Type: triggerType})
			for _, format := range []string{"json", "yaml", "xml", "prometheus", text} {
				httpapi.Protocol{}.Plan(trigger(triggerType, "serverAddress", address, "url", address, "connection", address,
					"query", text, "valueLocation", text, "format", format))
			}
		}
	})
}
