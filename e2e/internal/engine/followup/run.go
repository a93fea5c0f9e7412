package followup

import (
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// run is one scenario to play, with the runs that follow it up.
type run struct {
	// owner is the run that this one follows up, or nil for an object's own run.
	owner    *run
	scenario testbed.Scenario
	// madeUp names the made-up values in the scenario, and asWritten is the scenario without them.
	madeUp    []string
	asWritten testbed.Scenario
	served    []testbed.Served
	// loads are the load steps that were asked for, even if the object could not take them.
	loads     []string
	ownLoads  []trace.LoadAt
	timelines []trace.Timeline
	// replaced is set for a variation, and says which triggers it replaces.
	replaced trace.Variation

	// tries holds a trace for each time that it was played. All but the last had timed out.
	tries []*trace.Trace

	variations, timed          []*run
	withoutStandIns, underLoad *run
}

// trace is that of the try that counts. That is the last, unless a crash has since been attributed
// to an earlier one.
func (r *run) trace() *trace.Trace {
	last := len(r.tries) - 1
	for _, earlier := range r.tries[:last] {
		if judge.Judge(earlier).Reason != verdict.TimedOut {
			return earlier
		}
	}
	return r.tries[last]
}

// joined returns the run's trace, with those of its follow-up runs as events. An object is never
// judged by a part of its evidence, so it is nil if any of them was interrupted.
func (r *run) joined() *trace.Trace {
	own := r.trace()
	if own == nil {
		return nil
	}
	joined := *own
	joined.Events = slices.Clone(own.Events)
	joined.MadeUp = r.madeUp
	joined.Loads = r.loads
	if r.loads != nil {
		joined.OwnLoads = r.ownLoads
	}
	for _, served := range r.served {
		joined.Triggers = append(joined.Triggers, served.PlayedTrigger)
	}
	for _, followUp := range slices.Concat(r.variations, []*run{r.underLoad}, r.timed, []*run{r.withoutStandIns}) {
		if followUp == nil {
			continue
		}
		seen := followUp.joined()
		if seen == nil {
			return nil
		}
		event := trace.Event{Seconds: own.Events[len(own.Events)-1].Seconds}
		switch {
		case followUp == r.underLoad:
			event.UnderLoad = seen
		case followUp == r.withoutStandIns:
			event.WithoutStandIns = seen
		case slices.Contains(r.timed, followUp):
			event.Timed = seen
		default:
			event.Variation = new(followUp.replaced)
			event.Variation.Trace = *seen
		}
		joined.Events = append(joined.Events, event)
	}
	return &joined
}

// timeOut returns the time-out for which the run may be played again, if any. A new try must not
// replace a finding, which the run may have shown before it timed out.
func (r *run) timeOut() *trace.Stop {
	own := r.trace()
	if own == nil || judge.Judge(own).Reason != verdict.TimedOut {
		return nil
	}
	// What the copy under load shows is a finding only as a part of its object's trace.
	if r.owner != nil && r.owner.underLoad == r && isFinding(r.owner.joined()) {
		return nil
	}
	return judge.TimeOutOf(own)
}

func isFinding(seen *trace.Trace) bool { return seen != nil && judge.Judge(seen).Reason.IsBroken() }
