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

func TestPrometheusBehindAnIdentityIsNotServed(t *testing.T) {
	for key, value := range map[string]string{"awsRegion": "eu-west-1", "authModes": "oauth", "GoogleApplicationCredentials": "{}"} {
		assertAddress(t, "", trigger("prometheus", "serverAddress", "https://managed", "query", "up", key, value))
	}
}
