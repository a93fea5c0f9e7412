package judge

import (
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// MayBeMadeUp reports whether made-up values could be why an object is not fine. It must then be
// played without them, unless it has been.
func MayBeMadeUp(t *trace.Trace) bool {
	f := gather(t)
	if len(f.madeUp) == 0 || f.withoutStandIns != nil {
		return false
	}
	judgement := Judge(t)
	switch judgement.Reason {
	// Values are made up only for triggers, and so have no part in a Job, a target or a fallback.
	case verdict.ClusterFault, verdict.JobRefused, verdict.ScaleRefused, verdict.FallbackNotStarted:
		return false
	// These stand whatever the values are.
	case verdict.BrokenReference, verdict.MisspeltKey:
		return false
	// KEDA has read the triggers by the time of the load steps, and a replay would only hide their time-out.
	case verdict.TimedOut, verdict.StepFailed:
		return f.underLoad == nil
	}
	// A stand-in refuses only what the user wrote, such as a query.
	return !judgement.Reason.IsFine() && !isRefusal(judgement.Quote)
}

func (f facts) madeUpValues() (supplied []string) {
	for _, value := range f.madeUp {
		supplied = append(supplied, "a value of "+value)
	}
	return supplied
}

// failedOnlyWith introduces the words of a failure that did not come again in the follow-up run.
func (f facts) failedOnlyWith() string {
	if len(f.madeUp) > 0 {
		return "KEDA failed with made-up values, so it was tried without: "
	}
	return "KEDA failed beside its stand-in, and not without: "
}

// crashWithMadeUp returns the grounds for a warning, if KEDA crashed with an object's made-up values
// and not without them. That is no finding, but the user's real values may do the same.
func crashWithMadeUp(t *trace.Trace, final Judgement) []matrix.Quote {
	withMadeUp := runWithMadeUp(t)
	if withMadeUp == nil || final.Outcome == matrix.Crash {
		return nil
	}
	first := Judge(withMadeUp)
	if first.Outcome != matrix.Crash && first.Reason != verdict.UnexplainedCrash {
		return nil
	}
	text := "with made-up values in place of those that the input lacks, KEDA crashed, and it may with yours: " + first.Message()
	return []matrix.Quote{{From: fromSuite, Text: text, Warning: matrix.CrashWithMadeUp}}
}

// runWithMadeUp returns what an object did with made-up values, if it was then played without them.
func runWithMadeUp(t *trace.Trace) *trace.Trace {
	if event, found := lo.Find(t.Events, func(event trace.Event) bool { return event.WithMadeUp != nil }); found {
		return event.WithMadeUp
	}
	if len(t.MadeUp) == 0 || gather(t).withoutStandIns == nil {
		return nil
	}
	first := *t
	first.Events = lo.Filter(t.Events, func(event trace.Event, _ int) bool { return event.WithoutStandIns == nil })
	return &first
}
