package httpapi

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// prometheus answers instant queries under any path prefix, as Mimir and VictoriaMetrics have one.
type prometheus struct{}

func (prometheus) triggerType() string { return "prometheus" }

func (prometheus) plan(parameters map[string]string) (standin.Plan, bool) {
	// With OAuth, KEDA first asks a server of the user's for a token. Amazon's Prometheus takes only signed requests.
	isUnsigned := parameters["awsRegion"] != "" && !identity.HasAWSCredentials(parameters)
	if strings.Contains(parameters["authModes"], "oauth") || isUnsigned {
		return standin.Plan{}, false
	}
	return planAt(parameters["serverAddress"], parameters["query"])
}

func (prometheus) answer(request *http.Request, loadOf loads) (reply, bool) {
	parameters := request.URL.Query()
	if !strings.HasSuffix(request.URL.Path, "/api/v1/query") || !parameters.Has("query") {
		return reply{}, false
	}
	if managedPrometheus.MatchString(request.Host) && request.Header.Get("Authorization") == "" {
		return reply{status: http.StatusUnauthorized, contentType: "text/plain", body: []byte("the request has no credentials " + verdict.RealRefusal)}, true
	}
	query := parameters.Get("query")
	err := checkPromQL(query)
	if err != nil {
		return badQuery(err), true
	}
	parameters.Del("time")
	return result(typeOf(query, isVictoriaMetrics(request)), loadOf(query)).reading(describe(request, parameters), query), true
}

// managedPrometheus matches the clouds' own servers. None of them answers a KEDA that is too old to send its identity.
var managedPrometheus = regexp.MustCompile(`(?i)^(aps-workspaces\..*\.amazonaws\.com|.*\.prometheus\.monitor\.azure\.com|monitoring\.googleapis\.com)(:443)?$`)

// ofVictoriaMetrics matches the names, ports and paths under which that server is usually found.
var ofVictoriaMetrics = regexp.MustCompile(`(?i)victoria|\bvm(select|single|auth)|:(8427|8428|8429|8481)/|/select/`)

func isVictoriaMetrics(request *http.Request) bool {
	return ofVictoriaMetrics.MatchString(request.Host + request.URL.Path)
}

type queryResponse struct {
	Status    string    `json:"status"`
	Data      queryData `json:"data,omitzero"`
	ErrorType string    `json:"errorType,omitempty"`
	Error     string    `json:"error,omitempty"`
}

type queryData struct {
	ResultType resultType `json:"resultType"`
	// Result is one point for a scalar, and a list of series otherwise.
	Result any `json:"result"`
}

// point is a time, and a number written as a string.
type point [2]any

// series has a Value in a vector, and Values in a matrix.
type series struct {
	Metric struct{} `json:"metric"`
	Value  point    `json:"value,omitzero"`
	Values []point  `json:"values,omitempty"`
}

// result has the load as its only sample.
func result(kind resultType, load int) reply {
	only := point{time.Now().Unix(), strconv.Itoa(load)}
	data := queryData{ResultType: kind, Result: only}
	switch kind {
	case vector:
		data.Result = []series{{Value: only}}
	case matrix:
		data.Result = []series{{Values: []point{only}}}
	}
	return jsonReply(queryResponse{Status: "success", Data: data})
}

func badQuery(cause error) reply {
	text := fmt.Sprintf(`invalid parameter "query": parse error: %v %s`, cause, verdict.RealRefusal)
	refusal := jsonReply(queryResponse{Status: "error", ErrorType: "bad_data", Error: text})
	refusal.status = http.StatusBadRequest
	return refusal
}
