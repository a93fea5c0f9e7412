package httpapi

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// prometheus answers instant queries under any path prefix, as Mimir and VictoriaMetrics have one.
type prometheus struct{}

func (prometheus) triggerType() string { return "prometheus" }

func (prometheus) plan(parameters map[string]string) (standin.Plan, bool) {
	// With these, KEDA first asks another server for credentials.
	needsToken := strings.Contains(parameters["authModes"], "oauth") || parameters["GoogleApplicationCredentials"] != ""
	needsAWS := parameters["awsRegion"] != "" && !usesStaticAWSKeys(parameters)
	if needsToken || needsAWS {
		return standin.Plan{}, false
	}
	return planAt(parameters["serverAddress"], parameters["query"])
}

func (prometheus) answer(request *http.Request, load int) (reply, bool) {
	parameters := request.URL.Query()
	if !strings.HasSuffix(request.URL.Path, "/api/v1/query") || !parameters.Has("query") {
		return reply{}, false
	}
	query := parameters.Get("query")
	err := checkPromQL(query)
	if err != nil {
		return badQuery(err), true
	}
	parameters.Del("time")
	return vector(load).reading(describe(request, parameters), query), true
}

type queryResponse struct {
	Status    string    `json:"status"`
	Data      queryData `json:"data,omitzero"`
	ErrorType string    `json:"errorType,omitempty"`
	Error     string    `json:"error,omitempty"`
}

type queryData struct {
	ResultType string   `json:"resultType"`
	Result     []sample `json:"result"`
}

type sample struct {
	Metric struct{} `json:"metric"`
	// Value is a time, and a number written as a string.
	Value [2]any `json:"value"`
}

// vector is a result of one sample.
func vector(load int) reply {
	only := sample{Value: [2]any{time.Now().Unix(), strconv.Itoa(load)}}
	return jsonReply(queryResponse{Status: "success", Data: queryData{ResultType: "vector", Result: []sample{only}}})
}

func badQuery(cause error) reply {
	text := fmt.Sprintf(`invalid parameter "query": parse error: %v %s`, cause, verdict.RealRefusal)
	refusal := jsonReply(queryResponse{Status: "error", ErrorType: "bad_data", Error: text})
	refusal.status = http.StatusBadRequest
	return refusal
}
