package httpapi_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLokiTakesWhatIsNoPromQL(t *testing.T) {
	const query = `sum(rate({app="shop"} |= "order" [1m]))`
	host := start(t)
	subject := expect(t, host, trigger("loki", "serverAddress", "http://loki:3100", "query", query))
	_, body := get(t, host, "/loki/api/v1/query?query="+url.QueryEscape(query))
	assert.Contains(t, body, `,"42"]`)
	assert.Equal(t, []string{"GET /loki/api/v1/query query=" + query}, host.Requests(subject))
}
