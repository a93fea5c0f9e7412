package httpapi

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// clientHeaders come from the HTTP library, and say nothing about the trigger.
var clientHeaders = []string{
	"Accept", "Accept-Encoding", "Connection", "Content-Length", "Content-Type", "Traceparent", "Tracestate", "User-Agent",
}

var credentialName = regexp.MustCompile(`(?i)auth|credential|key|pass|secret|sig|token`)

// describe gives the text under which a request is recorded. It shows the given parameters, and only
// the names of headers. A parameter that has no values, or is named like a credential, is only named too.
func describe(request *http.Request, parameters url.Values) string {
	words := []string{request.Method, request.URL.EscapedPath()}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if len(parameters[name]) == 0 || credentialName.MatchString(name) {
			words = append(words, name)
			continue
		}
		words = append(words, name+"="+strings.Join(parameters[name], ","))
	}
	headers := lo.Without(slices.Sorted(maps.Keys(request.Header)), clientHeaders...)
	if len(headers) > 0 {
		words = append(words, "headers="+strings.Join(headers, ","))
	}
	return strings.Join(words, " ")
}
