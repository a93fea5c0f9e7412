package judge

import (
	"slices"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

var onStandIn = trace.PlayedTrigger{Type: "redis", StandIn: []string{"redis.shop:6379"}}

func checkedWith(triggers []trace.PlayedTrigger, all ...events) *trace.Trace {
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

// loadedWith judges a sound object whose copy had these events, when the loads 0, 100 and down were asked for.
func loadedWith(loads []trace.Load, more ...trace.Event) Judgement {
	copied := underLoad(loads...)
	copied[0].UnderLoad.Events = append(copied[0].UnderLoad.Events, more...)
	seen := checkedWith([]trace.PlayedTrigger{onStandIn}, readings(1), sound, copied)
	seen.Loads = []string{"0", "100", "down"}
	return Judge(seen)
}

func TestOnlyCountsAtRestAreShown(t *testing.T) {
	back := restingAt("0", 9)
	back.Return = true
	judgement := loadedWith([]trace.Load{restingAt("0", 1, 0), restingAt("100", 2, 9), {Load: "down", Replicas: []int{9, 2}}, back})
	assert.Equal(t, []matrix.LoadStep{{Load: "0"}, {Load: "100", Replicas: 9}}, judgement.Scaling)
	assert.Equal(t, []matrix.MissingLoad{{Load: "down", Why: "the count does not come to rest"}}, judgement.MissingLoads)
	assert.Equal(t, []matrix.Warning{matrix.NeverScalesDown}, judgement.Warnings)
	assert.Equal(t, []string{"a stand-in for the redis server at redis.shop:6379"}, judgement.Supplied)
}

func TestEachStepWithoutACountHasItsReason(t *testing.T) {
	writeFails := func(code int) trace.Load {
		load := restingAt("100", 0)
		load.FailedWrite = &trace.FailedWrite{Code: code, Words: "no"}
		return load
	}
	begun := trace.Load{Load: "100", Replicas: []int{0, 4}}
	for name, test := range map[string]struct {
		step   trace.Load
		then   trace.Event
		reason verdict.Reason
		why    string
	}{
		"a limit of the step":        {trace.Load{Load: "100", Limit: "too many"}, trace.Event{}, verdict.HPACreated, "too many"},
		"a limit of the object":      {begun, trace.Event{Stop: &trace.Stop{Words: "too many", IsLimit: true}}, verdict.HPACreated, "too many"},
		"a time-out":                 {begun, timedOut[0], verdict.TimedOut, "too slow"},
		"a request that failed":      {begun, trace.Event{Stop: &trace.Stop{Words: "EOF"}}, verdict.StepFailed, "EOF"},
		"flapping":                   {trace.Load{Load: "100", Replicas: []int{0, 10, 2, 10, 2, 10}}, trace.Event{}, verdict.HPACreated, "between 2 and 10"},
		"failing reads":              {trace.Load{Load: "100", Replicas: []int{0}, Failure: "bad"}, trace.Event{}, verdict.HPACreated, "keep failing: bad"},
		"a busy API server":          {writeFails(500), trace.Event{}, verdict.HPACreated, "cannot be scaled: no"},
		"a refusal, then a time-out": {writeFails(422), timedOut[0], verdict.ScaleRefused, "cannot be scaled: no"},
	} {
		judgement := loadedWith([]trace.Load{restingAt("0", 0), test.step}, test.then)
		assert.Equal(t, test.reason, judgement.Reason, name)
		assert.Equal(t, []matrix.LoadStep{{Load: "0"}}, judgement.Scaling, name)
		require.Len(t, judgement.MissingLoads, 2, name)
		assert.Contains(t, judgement.MissingLoads[0].Why, test.why, name)
		assert.NotEmpty(t, judgement.MissingLoads[1].Why, name)
		assert.NotContains(t, judgement.Warnings, matrix.NeverScalesUp, name)
	}
}

func TestOnlyTheStepsThatApplyCanBeMissing(t *testing.T) {
	missing := func(triggerType string, state events) []string {
		seen := checkedWith([]trace.PlayedTrigger{{Type: triggerType}}, readings(1), state)
		seen.Loads = []string{"1", "down"}
		return lo.Map(Judge(seen).MissingLoads, func(load matrix.MissingLoad, _ int) string { return load.Load })
	}
	assert.Equal(t, []string{"1", "down"}, missing("redis", sound))
	assert.Equal(t, []string{"1"}, missing("cpu", sound))
	assert.Equal(t, []string{"1", "cron-open"}, missing("cron", sound))
	assert.Empty(t, missing("redis", withHPA(`{"minReplicas": 2, "maxReplicas": 2}`, map[string]string{keda.PausedReplicas: "2"})))
	assert.Empty(t, missing("redis", failing("bad", 3, 1)))
}

func TestAFallbackIsWrongOnlyIfItIsDueAndHasStalled(t *testing.T) {
	for name, test := range map[string]struct {
		fallback    trace.Fallback
		failedReads int
		count       int
		want        verdict.Reason
	}{
		"stalled":                      {trace.Fallback{Threshold: 3, Replicas: 5, Stalled: true}, 4, 20, verdict.FallbackNotStarted},
		"stalled at the same count":    {trace.Fallback{Threshold: 3, Replicas: 20, Stalled: true}, 4, 20, verdict.FallbackNotStarted},
		"stalled on the way to zero":   {trace.Fallback{Threshold: 3, Stalled: true}, 4, 20, verdict.FallbackNotStarted},
		"at zero, as it asks":          {trace.Fallback{Threshold: 3, Stalled: true}, 4, 0, verdict.HPACreated},
		"not past the threshold":       {trace.Fallback{Threshold: 3, Replicas: 5, Stalled: true}, 3, 20, verdict.HPACreated},
		"started":                      {trace.Fallback{Threshold: 3, Replicas: 5, Started: true}, 4, 20, verdict.HPACreated},
		"reads that do not fail":       {trace.Fallback{Threshold: 3, Replicas: 5}, 0, 0, verdict.HPACreated},
		"none for this type of metric": {trace.Fallback{Threshold: 3, Replicas: 5, Stalled: true, Declined: true}, 4, 20, verdict.HPACreated},
		"the count is to be kept":      {trace.Fallback{Threshold: 3, Replicas: 5, Behavior: "currentReplicas", Stalled: true}, 4, 20, verdict.HPACreated},
	} {
		down := restingAt("down", test.count)
		down.Fallback = &test.fallback
		down.FailedReads = test.failedReads
		assert.Equal(t, test.want, loadedWith([]trace.Load{down}).Reason, name)
	}
}

func TestAFallbackThatWonARaceGivesNoCount(t *testing.T) {
	down := restingAt("down", 5)
	down.Fallback = &trace.Fallback{Threshold: 3, Replicas: 5, Started: true}
	assert.Equal(t, []matrix.LoadStep{{Load: "down", Replicas: 5}}, loadedWith([]trace.Load{down}).Scaling)
	down.Fallback.WonRace = true
	assert.Empty(t, loadedWith([]trace.Load{down}).Scaling)
}

func TestAFallToZeroIsAWarningUnlessTheFallbackAsksForIt(t *testing.T) {
	down := restingAt("down", 9)
	down.FallsFrom = []int{9}
	judgement := loadedWith([]trace.Load{down})
	assert.Equal(t, []matrix.LoadStep{{Load: "down", Replicas: 9}}, judgement.Scaling)
	assert.Equal(t, []matrix.Warning{matrix.FallsToZero}, judgement.Warnings)

	down.Fallback = &trace.Fallback{Replicas: 0, Started: true}
	assert.Empty(t, loadedWith([]trace.Load{down}).Warnings)
}

func TestStayingAtTheMinimumNeedsEveryCountOfANumber(t *testing.T) {
	neverScalesUp := []matrix.Warning{matrix.NeverScalesUp}
	assert.Equal(t, neverScalesUp, loadedWith([]trace.Load{restingAt("0", 0), restingAt("100", 0), restingAt("down", 3)}).Warnings)
	assert.Equal(t, neverScalesUp, loadedWith([]trace.Load{restingAt("0", 0), restingAt("100", 0), {Load: "down", Limit: "too long"}}).Warnings)
	assert.Empty(t, loadedWith([]trace.Load{restingAt("0", 0), {Load: "100", Replicas: []int{0}}}).Warnings)
}

func TestAnObjectWithATriggerThatIsNotReadHasNoCounts(t *testing.T) {
	assert.True(t, CanTakeLoad(checkedWith([]trace.PlayedTrigger{onStandIn}, readings(1), sound)))
	assert.False(t, CanTakeLoad(checkedWith([]trace.PlayedTrigger{onStandIn, {Type: "graphite"}}, readings(1, refused), sound)))

	blind := Judge(checkedWith([]trace.PlayedTrigger{onStandIn, {Type: "cpu"}}, readings(1), sound, underLoad(restingAt("100", 9))))
	assert.Nil(t, blind.Scaling)
	assert.Equal(t, []bool{true, false}, []bool{blind.Triggers[0].Read, blind.Triggers[1].Read})
}

func TestAFailureOnAStandInIsAFindingOnlyIfItIsNotTheStandIns(t *testing.T) {
	failed := func(words string, more ...events) *trace.Trace {
		return checkedWith([]trace.PlayedTrigger{onStandIn}, readings(3, words), sound, slices.Concat(more...))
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
	judgement := Judge(checkedWith([]trace.PlayedTrigger{onStandIn}, readings(1), sound, crashed))
	assert.Equal(t, verdict.Crashed, judgement.Reason)
	assert.Contains(t, judgement.Explanation, "under load")
}

func TestAHostWithoutADotResolvesHereButMayNotInProduction(t *testing.T) {
	short := trace.PlayedTrigger{Type: "redis", StandIn: []string{"redis:6379"}}
	assert.Equal(t, []matrix.Warning{matrix.ShortHostName}, Judge(checkedWith([]trace.PlayedTrigger{short}, readings(1), sound)).Warnings)
	assert.Empty(t, Judge(checkedWith([]trace.PlayedTrigger{onStandIn}, readings(1), sound)).Warnings)
}
