package judge

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

var playedServer = events{{Played: &trace.Played{Server: &trace.PlayedTrigger{Type: "kafka", StandIn: []string{"kafka.test:9092"}}}}}

func TestAScenarioSaysWhatWasPlayed(t *testing.T) {
	judgement := judged(playedServer, events{{Played: &trace.Played{Pods: true}}}, playedServer, sound)
	assert.Equal(t, []string{"a stand-in for the kafka server at kafka.test:9092", readyPods}, judgement.Supplied)
	assert.Empty(t, judged(sound).Supplied)
}

func TestAScenarioThatCannotHaveItsStandInsIsNotRun(t *testing.T) {
	judgement := judged(events{{Played: &trace.Played{Unavailable: true}}})
	assert.Equal(t, matrix.NotRun, judgement.Outcome)
	assert.False(t, judgement.Reason.IsBroken() || judgement.Reason.IsFine())
}

func TestAScenariosFailureOnAStandInMustStayWithoutIt(t *testing.T) {
	failed := slices.Concat(playedServer, failing("err SASL mode given", 3, 1))
	assert.True(t, MayBeTheStandIns(&trace.Trace{Events: failed}))
	assert.False(t, MayBeTheStandIns(&trace.Trace{Events: failing("err SASL mode given", 3, 1)}))
	assert.False(t, MayBeTheStandIns(&trace.Trace{Events: slices.Concat(failed, events{{Played: &trace.Played{NeverLookedUp: true}}})}))
	without := func(again events) events { return events{{WithoutStandIns: &trace.Trace{Events: again}}} }
	assert.Equal(t, verdict.ReconcileFails, judged(failed, without(failed)).Reason)
	assert.Equal(t, verdict.StandInFailed, judged(failed, without(failing(refused, 1, 0))).Reason)
	assert.Equal(t, verdict.StandInFailed, judged(failed, without(sound)).Reason)
}

func TestAValueThatMustStayMayNotEvenDip(t *testing.T) {
	stayed := func(values ...string) events {
		seen := expected(false, "", values...)
		seen[0].Expectation.Stays = true
		return seen
	}
	assert.Equal(t, verdict.HPACreated, judged(stayed("12"), sound).Reason)
	dipped := judged(stayed("12", "0", "12"), timedOut)
	assert.Equal(t, verdict.Unmet, dipped.Reason)
	assert.Equal(t, "an expected value did not stay: 0, not 12", dipped.Message())
}

func TestTheReplicasOverTimeAreEvidence(t *testing.T) {
	judgement := judged(events{{Replicas: []trace.Count{{Seconds: 1.5, Step: 2, Replicas: 3}}}}, sound)
	assert.Equal(t, []matrix.ReplicaCount{{Seconds: 1.5, Step: 2, Replicas: 3}}, judgement.Evidence.Replicas)
}

func TestAScenariosOwnOutageIsNeverInconclusive(t *testing.T) {
	const cutOff = "connection to redis failed: EOF"
	for name, test := range map[string]struct {
		outage        *trace.Outage
		words         string
		want          verdict.Reason
		isPlayedAgain bool
	}{
		"none, and the server is absent":    {nil, refused, verdict.ServerAbsent, false},
		"a sound object":                    {&trace.Outage{WasSound: true}, refused, verdict.HPACreated, false},
		"an object that came meanwhile":     {&trace.Outage{}, refused, verdict.ReconcileFails, false},
		"other words, with all down":        {&trace.Outage{OfAll: true}, cutOff, verdict.ReconcileFails, false},
		"other words, with one still there": {&trace.Outage{}, cutOff, verdict.ReconcileFails, true},
	} {
		t.Run(name, func(t *testing.T) {
			seen := slices.Concat(playedServer, sound, events{{Outage: test.outage}}, failing(test.words, 3, 1))
			assert.Equal(t, test.want, judged(seen).Reason)
			assert.Equal(t, test.isPlayedAgain, MayBeTheStandIns(&trace.Trace{Events: seen}))
		})
	}
}
