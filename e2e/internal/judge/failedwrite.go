package judge

import (
	"net/http"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// IsRefusalCode reports whether an HTTP status is the API server's judgement of what it was sent,
// and not its failure to give one. Another try would get the same answer.
func IsRefusalCode(code int) bool {
	switch code {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return true
	}
	return false
}

// ofFailedWrite finds a Job, or a count of replicas, that the API server refuses.
func ofFailedWrite(write *trace.FailedWrite) decision {
	if write == nil || !IsRefusalCode(write.Code) {
		return decision{}
	}
	reason := verdict.ScaleRefused
	if write.OfJob {
		reason = verdict.JobRefused
	}
	return quoted(reason, describeFailedWrite(*write), write.Words, fromAPIServer)
}

func describeFailedWrite(write trace.FailedWrite) string {
	if write.OfJob {
		return "KEDA cannot create a Job: "
	}
	return "the target cannot be scaled: "
}
