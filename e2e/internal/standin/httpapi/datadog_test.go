package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDatadogAddresses(t *testing.T) {
	assertAddress(t, "api.datadoghq.com:443", trigger("datadog", "query", "jobs{*}"))
	assertAddress(t, "api.datadoghq.eu:443", trigger("datadog", "query", "jobs{*}", "datadogSite", "datadoghq.eu"))
	assertAddress(t, "", trigger("datadog", "query", "jobs{*}", "useClusterAgentProxy", "true"))
}

func TestDatadogReportsTheLoad(t *testing.T) {
	host := start(t)
	subject := expect(t, host, trigger("datadog", "query", "sum:jobs{*}"))
	_, body := get(t, host, "/api/v1/validate")
	assert.JSONEq(t, `{"valid":true}`, body)
	_, body = get(t, host, "/api/v1/query?from=10&to=100&query=sum:jobs{*}")
	assert.Contains(t, body, `"pointlist":[[100000,42],`)
	assert.Equal(t, []string{"GET /api/v1/query query=sum:jobs{*}"}, host.Requests(subject))
}
