package httpapi

import (
	"net/http"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// loki answers instant queries. It accepts any, since LogQL's only parser is part of Loki itself.
type loki struct{}

func (loki) triggerType() string { return "loki" }

func (loki) plan(parameters map[string]string) (standin.Plan, bool) {
	return planAt(parameters["serverAddress"], parameters["query"])
}

func (loki) answer(request *http.Request, loadOf loads) (reply, bool) {
	parameters := request.URL.Query()
	if !strings.HasSuffix(request.URL.Path, "/loki/api/v1/query") || !parameters.Has("query") {
		return reply{}, false
	}
	parameters.Del("time")
	return result(vector, loadOf(parameters.Get("query"))).reading(describe(request, parameters), parameters.Get("query")), true
}
