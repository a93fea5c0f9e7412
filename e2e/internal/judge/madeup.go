package judge

import (
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// MayBeMadeUp reports whether made-up values could be why an object is not fine. It must then be
// played without them, unless it has been.
func MayBeMadeUp(t *trace.Trace) bool {
	if len(t.MadeUp) == 0 || gather(t).withoutStandIns != nil {
		return false
	}
	judgement := Judge(t)
	// A stand-in refuses only what the user wrote, such as a query.
	return !judgement.Reason.IsFine() && judgement.Reason != verdict.ClusterFault && !isRefusal(judgement.Quote)
}

func (f facts) madeUpValues() (supplied []string) {
	for _, value := range f.madeUp {
		supplied = append(supplied, "a value of "+value)
	}
	return supplied
}

// failedOnlyWith leads the words of a failure that the replay did not show.
func (f facts) failedOnlyWith() string {
	if len(f.madeUp) > 0 {
		return "KEDA failed with made-up values, so it was tried without: "
	}
	return "KEDA failed beside its stand-in, and not without: "
}
