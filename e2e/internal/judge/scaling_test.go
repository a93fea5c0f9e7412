package judge

import (
	"slices"
	"testing"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

var onStandIn = trace.Trigger{Type: "redis", StandIn: []string{"redis.shop:6379"}}

func checkedWith(triggers []trace.Trigger, all ...events) *trace.Trace {
	return &trace.Trace{Triggers: triggers, Events: slices.Concat(all...)}
}

func underLoad(loads ...trace.Load) events {
	copied := new(trace.Trace)
	for _, load := range loads {
		copied.Events = append(copied.Events, trace.Event{Load: &load})
	}
	return events{{UnderLoad: copied}}
}

func restingAt(load string, replicas ...int) trace.Load {
	return trace.Load{Load: load, Replicas: replicas, AtRest: true}
}

func TestOnlyDecisiveCountsAreShown(t *testing.T) {
	lostFailure, back := restingAt("down", 9, 0), restingAt("0", 9)
	lostFailure.FailedReads, back.Return = 3, true
	judgement := Judge(checkedWith([]trace.Trigger{onStandIn}, readings(1), sound,
		underLoad(restingAt("0", 1, 0), trace.Load{Load: "10", Replicas: []int{0, 2}}, restingAt("100", 2, 9), lostFailure, back)))
	assert.Equal(t, []matrix.LoadStep{{Load: "0"}, {Load: "100", Replicas: 9}}, judgement.Scaling)
	assert.Equal(t, []matrix.Warning{matrix.NeverScalesDown}, judgement.Warnings)
	assert.Equal(t, []string{"a stand-in for the redis server at redis.shop:6379"}, judgement.Supplied)
}

func TestStayingAtTheMinimumNeedsEveryCount(t *testing.T) {
	warningsOf := func(loads ...trace.Load) []matrix.Warning {
		return Judge(checkedWith([]trace.Trigger{onStandIn}, readings(1), sound, underLoad(loads...))).Warnings
	}
	assert.Equal(t, []matrix.Warning{matrix.NeverScalesUp}, warningsOf(restingAt("0", 0), restingAt("100", 0), restingAt("down", 3)))
	assert.Empty(t, warningsOf(restingAt("0", 0), trace.Load{Load: "100", Replicas: []int{0}}))
}

func TestAnObjectWithATriggerThatIsNotReadHasNoCounts(t *testing.T) {
	assert.True(t, CanTakeLoad(checkedWith([]trace.Trigger{onStandIn}, readings(1), sound)))
	assert.False(t, CanTakeLoad(checkedWith([]trace.Trigger{onStandIn, {Type: "graphite"}}, readings(1, refused), sound)))

	blind := Judge(checkedWith([]trace.Trigger{onStandIn, {Type: "cpu"}}, readings(1), sound, underLoad(restingAt("100", 9))))
	assert.Nil(t, blind.Scaling)
	assert.Equal(t, []bool{true, false}, []bool{blind.Triggers[0].Read, blind.Triggers[1].Read})
}

func TestAFailureOnAStandInIsAFindingOnlyIfItIsNotTheStandIns(t *testing.T) {
	failed := func(words string, more ...events) *trace.Trace {
		return checkedWith([]trace.Trigger{onStandIn}, readings(3, words), sound, slices.Concat(more...))
	}
	without := func(all ...events) events { return events{{WithoutStandIns: checkedWith(nil, all...)}} }
	assert.False(t, MayBeTheStandIns(failed("parse error "+verdict.RealRefusal)))
	assert.False(t, MayBeTheStandIns(failed("prometheus query api returned error. status: 400")))
	assert.True(t, MayBeTheStandIns(failed("unknown command")))

	limit := Judge(failed("unknown command", without(readings(1, refused), sound)))
	assert.Equal(t, verdict.HPACreated, limit.Reason)
	assert.False(t, limit.Triggers[0].Read)
	assert.Contains(t, limit.Triggers[0].Why, "unknown command")
	assert.Equal(t, verdict.TriggerFails, Judge(failed("bad zone", without(readings(3, "bad zone"), sound))).Reason)
}

func TestACrashUnderLoadIsTheObjects(t *testing.T) {
	crashed := events{{UnderLoad: checkedWith(nil, events{{Crash: &trace.Crash{Component: "operator"}}})}}
	judgement := Judge(checkedWith([]trace.Trigger{onStandIn}, readings(1), sound, crashed))
	assert.Equal(t, verdict.Crashed, judgement.Reason)
	assert.Contains(t, judgement.Explanation, "under load")
}

func TestAHostWithoutADotResolvesHereButMayNotInProduction(t *testing.T) {
	short := trace.Trigger{Type: "redis", StandIn: []string{"redis:6379"}}
	assert.Equal(t, []matrix.Warning{matrix.ShortHostName}, Judge(checkedWith([]trace.Trigger{short}, readings(1), sound)).Warnings)
	assert.Empty(t, Judge(checkedWith([]trace.Trigger{onStandIn}, readings(1), sound)).Warnings)
}
