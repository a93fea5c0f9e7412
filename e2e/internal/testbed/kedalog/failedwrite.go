package kedalog

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// randomSuffixLength is how many characters the API server adds to a generateName.
const randomSuffixLength = 5

var uid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// isScalingWrite reports whether KEDA or the HPA controller tried to create a Job or to scale a
// target. The audit log is the only place in which every release shows why that failed.
func (e auditEvent) isScalingWrite() bool {
	return e.Verb == "create" && e.Object.Resource == "jobs" || e.Verb == "update" && e.Object.Subresource == "scale"
}

func (n *Notes) addScalingWrite(event auditEvent) {
	switch code := event.Status.Code; {
	case code < http.StatusBadRequest:
		n.FailedWrite = nil
	// A conflict only means that somebody else was first, and the next try settles it.
	case code != http.StatusConflict:
		n.FailedWrites++
		n.FailedWrite = &trace.FailedWrite{OfJob: event.Verb == "create", Code: code, Words: event.failure()}
	}
}

// failure returns the API server's answer, without the parts of it that are random.
func (e auditEvent) failure() string {
	words := cmp.Or(e.Response.Message, http.StatusText(e.Status.Code))
	if name := e.Response.Details.Name; e.Verb == "create" && len(name) > randomSuffixLength {
		words = strings.ReplaceAll(words, name, name[:len(name)-randomSuffixLength]+"xxxxx")
	}
	return uid.ReplaceAllString(words, "UID")
}
