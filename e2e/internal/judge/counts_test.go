package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

func alone(trigger int, load string, replicas int) trace.Load {
	step := restingAt(load, replicas)
	step.Trigger = trigger
	return step
}

func withOwnLoads(triggers int, asked []trace.LoadAt, loads ...trace.Load) *trace.Trace {
	seen := checkedWith([]trace.PlayedTrigger{onStandIn, onStandIn}[:triggers], readings(1), sound, underLoad(loads...))
	seen.Loads = []string{"0", "100"}
	seen.OwnLoads = asked
	return seen
}

func TestATriggerThatScalesAloneIsNoObjectThatNeverScalesUp(t *testing.T) {
	asked := []trace.LoadAt{{Trigger: 1, Load: "80"}, {Trigger: 2, Load: "80"}}
	judgement := Judge(withOwnLoads(2, asked, restingAt("0", 0), restingAt("100", 0), alone(1, "80", 40), alone(2, "80", 0)))
	assert.Empty(t, judgement.Warnings)
	assert.Equal(t, []matrix.LoadStep{{Load: "0"}, {Load: "100"}}, judgement.Scaling)
	assert.Equal(t, []matrix.LoadStep{{Load: "80", Replicas: 40}}, judgement.Triggers[0].Scaling)

	judgement = Judge(withOwnLoads(2, asked, restingAt("0", 0), restingAt("100", 0), alone(1, "80", 0), alone(2, "80", 0)))
	assert.Equal(t, []matrix.Warning{matrix.NeverScalesUp}, judgement.Warnings)

	judgement = Judge(withOwnLoads(2, asked, restingAt("0", 0), restingAt("100", 0), alone(1, "80", 0)))
	assert.Empty(t, judgement.Warnings, "the step without a count may be the one that scales")
	assert.Equal(t, []matrix.MissingLoad{{Trigger: 2, Load: "80", Why: "the load steps ended before this one"}}, judgement.MissingLoads)
}

func TestAnOnlyTriggerHasTheObjectsCounts(t *testing.T) {
	asked := []trace.LoadAt{{Load: "50"}, {Trigger: 1, Load: "100"}}
	judgement := Judge(withOwnLoads(1, asked, restingAt("0", 0), restingAt("100", 9), restingAt("50", 5)))
	assert.Equal(t, []matrix.LoadStep{{Load: "0"}, {Load: "50", Replicas: 5}, {Load: "100", Replicas: 9}}, judgement.Scaling)
	assert.Equal(t, []matrix.LoadStep{{Load: "100", Replicas: 9}}, judgement.Triggers[0].Scaling)
	assert.Empty(t, judgement.MissingLoads)
}

func TestOnlyAnEditThatDeletedJobsIsWarnedOf(t *testing.T) {
	loads := []trace.Load{restingAt("0", 0), restingAt("100", 9), restingAt("down", 0)}
	assert.Equal(t, []matrix.Warning{matrix.EditDeletesJobs}, loadedWith(loads, trace.Event{JobsAtEdit: &trace.Jobs{Running: 9, Deleted: 9}}).Warnings)
	assert.Empty(t, loadedWith(loads, trace.Event{JobsAtEdit: &trace.Jobs{Running: 9}}).Warnings)
}

func TestATimelineSaysHowPreciseItIs(t *testing.T) {
	timed := func(event trace.Event) Judgement {
		seen := withOwnLoads(1, nil, restingAt("0", 0), restingAt("100", 9))
		seen.Events = append(seen.Events, trace.Event{Timed: &trace.Trace{Events: []trace.Event{event}}})
		return Judge(seen)
	}
	timeline := trace.Timeline{PollingInterval: 30, Period: 14, Up: []trace.Moment{{Seconds: 300, Replicas: 9}}}
	require.Equal(t, 45, timed(trace.Event{Timeline: &timeline}).Timelines[0].Precision)

	timeline.Period = 25
	timeline.Rounded = []trace.RoundedTimer{{Name: "cooldownPeriod", Seconds: 100, RanAs: 105}, {Name: "a period", Seconds: 10, RanAs: 15, Repeats: true}}
	rough := timed(trace.Event{Timeline: &timeline}).Timelines[0]
	assert.Equal(t, 30+25+5+100, rough.Precision)
	assert.Contains(t, rough.Notes, "cooldownPeriod of 100 s ran as 105 s")

	stopped := timed(trace.Event{Stop: &trace.Stop{Words: "too slow"}})
	assert.Equal(t, matrix.Created, stopped.Outcome)
	assert.Equal(t, "too slow", stopped.NoTimeline)
}
