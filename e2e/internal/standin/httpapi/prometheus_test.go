package httpapi_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
)

func TestPrometheusReportsTheLoad(t *testing.T) {
	host := start(t)
	subject := expect(t, host, trigger("prometheus", "serverAddress", "http://mimir", "query", "sum(jobs)"))
	status, body := get(t, host, "/api/v1/query?query=sum(jobs)&time=1")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, body, `,"42"]`)

	header := http.Header{"Authorization": {"Bearer word"}, "X-Scope-Orgid": {"shop"}}
	address := "https://" + host.Address + "/prometheus/api/v1/query?query=sum(jobs)&time=2&namespace=shop&token=word"
	_, body = send(t, http.MethodGet, address, "", header)
	assert.Contains(t, body, `,"42"]`)
	assert.Equal(t, []string{
		"GET /api/v1/query query=sum(jobs)",
		"GET /prometheus/api/v1/query namespace=shop query=sum(jobs) token headers=Authorization,X-Scope-Orgid",
	}, host.Requests(subject))
}

func TestPrometheusRefusesWhatDoesNotParse(t *testing.T) {
	host := start(t)
	for _, query := range []string{"sum(jobs", `jobs{queue=mail}`, "rate(jobs[2m)", `jobs{a=~"("}`, "sum(jobs) by"} {
		status, body := get(t, host, "/api/v1/query?query="+url.QueryEscape(query))
		assert.Equal(t, http.StatusBadRequest, status, query)
		var refusal struct{ Error string }
		require.NoError(t, json.Unmarshal([]byte(body), &refusal))
		assert.True(t, strings.HasSuffix(refusal.Error, verdict.RealRefusal), body)
		assert.Empty(t, host.Requests(query))
	}
}

func TestPrometheusAcceptsEveryDialect(t *testing.T) {
	host := start(t)
	for _, query := range []string{
		"sum(rate(jobs[2m])) # waiting\n",
		`{"jobs.waiting", "queue.name"="mail"}`,
		"rate(jobs) default 0",
		"xrate(jobs[2m])",
		"histogram_count(rate(seconds[2m]))",
		"limit_ratio by (queue) (0.5, jobs)",
		"increase(jobs[2m] anchored)",
		"rate(jobs[2m * 2])",
		"jobs offset (1m + 1m)",
	} {
		status, body := get(t, host, "/api/v1/query?query="+url.QueryEscape(query))
		assert.Equal(t, http.StatusOK, status, body)
	}
}

func TestPrometheusIsNotServedWithoutAWayToLogIn(t *testing.T) {
	for key, value := range map[string]string{"awsRegion": "eu-west-1", "authModes": "oauth"} {
		assertAddress(t, "", trigger("prometheus", "serverAddress", "https://managed", "query", "up", key, value))
	}
}

func TestTheResultHasTheTypeOfTheQuery(t *testing.T) {
	host := start(t)
	for query, want := range map[string]string{
		"sum(x)": "vector", "scalar(sum(x))": "scalar", "5": "scalar", "time() - scalar(x)": "scalar", "x[5m]": "matrix", "(rate(x[1m])[5m:])": "matrix",
		"vector(scalar(x))": "vector", "x / scalar(y)": "vector", "rate(x[5m])": "vector", "x offset 5m": "vector", "scalar(x) default 0": "vector",
	} {
		_, body := get(t, host, "/api/v1/query?query="+url.QueryEscape(query))
		assert.Contains(t, body, `"resultType":"`+want+`"`, query)
	}
	_, body := get(t, host, "/select/0/prometheus/api/v1/query?query=scalar(x)")
	assert.Contains(t, body, `"resultType":"vector"`, "VictoriaMetrics has no scalars")
}

func TestALabelsTextTurnsNoCheckOff(t *testing.T) {
	host := start(t)
	for query, want := range map[string]int{
		`sum(rate(x{code=~"5[0-9]+"}[1m]))`: http.StatusOK, `sum(rate(x{code=~"5[0-9]+"}[1m])`: http.StatusBadRequest,
		`sum(x{mode="anchored"})`: http.StatusOK, `sum(x{mode="anchored"}`: http.StatusBadRequest,
		`x{code="5[0-9"}`: http.StatusOK, `x{code=~"5[0-9"}`: http.StatusBadRequest,
	} {
		status, _ := get(t, host, "/api/v1/query?query="+url.QueryEscape(query))
		assert.Equal(t, want, status, query)
	}
}

func TestACloudsPrometheusWantsCredentials(t *testing.T) {
	host := start(t)
	statusWith := func(header http.Header) int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+host.Address+"/api/v1/query?query=up", nil)
		require.NoError(t, err)
		request.Host = "aps-workspaces.eu-west-1.amazonaws.com"
		request.Header = header
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusUnauthorized, statusWith(http.Header{}))
	assert.Equal(t, http.StatusOK, statusWith(http.Header{"Authorization": {"AWS4-HMAC-SHA256"}}))
}
