package judge

import (
	"github.com/keda-compat/keda-compat/e2e/internal/trace"
)

// MayBeMadeUp reports whether made-up values could be why an object is not fine. It must then be
// played without them, unless it has been.
func MayBeMadeUp(t *trace.Trace) bool {
	if len(t.MadeUp) == 0 || gather(t).withoutStandIns != nil {
		return false
	}
	finding := Judge(t)
	// A stand-in refuses only what the user wrote, such as a query.
	return !finding.Reason.IsFine() && finding.Reason != ClusterFault && !isRefusal(finding.Words)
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
