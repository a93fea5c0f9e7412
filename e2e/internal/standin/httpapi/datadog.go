package httpapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// datadogPoints is the length of a series, which must exceed any lastAvailablePointOffset.
const datadogPoints = 100

// datadog answers queries to Datadog's own API. It does not play the Cluster Agent.
type datadog struct{}

func (datadog) triggerType() string { return "datadog" }

func (datadog) plan(parameters map[string]string) (standin.Plan, bool) {
	viaAgent, _ := strconv.ParseBool(parameters["useClusterAgentProxy"])
	if viaAgent {
		return standin.Plan{}, false
	}
	return planAt("https://api."+cmp.Or(parameters["datadogSite"], "datadoghq.com"), parameters["query"])
}

type datadogResponse struct {
	Status string          `json:"status"`
	Series []datadogSeries `json:"series"`
}

type datadogSeries struct {
	// Points holds pairs of a time in milliseconds and a value.
	Points [][2]int64 `json:"pointlist"`
}

func (datadog) answer(request *http.Request, loadOf loads) (reply, bool) {
	if request.URL.Path == "/api/v1/validate" {
		return jsonReply(map[string]bool{"valid": true}), true
	}
	parameters := request.URL.Query()
	end, err := strconv.ParseInt(parameters.Get("to"), 10, 64)
	// Prometheus has the same path, and no window.
	if request.URL.Path != "/api/v1/query" || err != nil || !parameters.Has("from") {
		return reply{}, false
	}
	parameters.Del("from")
	parameters.Del("to")
	series := datadogSeries{Points: slices.Repeat([][2]int64{{end * 1000, int64(loadOf(parameters.Get("query")))}}, datadogPoints)}
	answer := jsonReply(datadogResponse{Status: "ok", Series: []datadogSeries{series}})
	return answer.reading(describe(request, parameters), parameters.Get("query")), true
}
