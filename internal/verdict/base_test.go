package verdict

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

// scaled is a fine cell with one trigger, and with these replicas at the loads 10, 100 and so on.
func scaled(replicas ...int) matrix.Cell {
	cell := matrix.Cell{Outcome: matrix.Created, Reason: string(HPACreated), Triggers: []matrix.Trigger{{Type: "redis", Read: true, Request: "LLEN a"}}}
	cell.Evidence.HPA = []byte("{}")
	load := 1
	for _, count := range replicas {
		load *= 10
		cell.Scaling = append(cell.Scaling, matrix.LoadStep{Load: strconv.Itoa(load), Replicas: count})
	}
	return cell
}

func against(t *testing.T, base, cell matrix.Cell, failOn string) matrix.Cell {
	CompareWithBase(&cell, base)
	CompareWithBase(&cell, base)
	return decided(t, cell, failOn)
}

func TestOtherReplicasThanTheBasesFailOnlyOnRequest(t *testing.T) {
	cut := against(t, scaled(1, 4, 40), scaled(1, 4, 4), "")
	assert.Equal(t, []string{"load 1000 → 4 replicas instead of 40"}, NewSinceBase(cut))
	assert.Equal(t, matrix.VerdictOK, cut.Verdict)
	assert.Equal(t, matrix.VerdictUnexpected, against(t, scaled(1, 4, 40), scaled(1, 4, 4), "scaling-changed").Verdict)

	same := against(t, scaled(1, 4, 40), scaled(1, 4, 40), "scaling-changed")
	assert.Empty(t, NewSinceBase(same))
	assert.Equal(t, matrix.VerdictOK, same.Verdict)
}

func TestTriggersAreComparedWhereverTheyStand(t *testing.T) {
	with := func(triggers ...matrix.Trigger) matrix.Cell {
		cell := scaled(1)
		cell.Triggers = triggers
		return cell
	}
	alone := func(request string, replicas int) matrix.Trigger {
		return matrix.Trigger{Type: "redis", Read: true, Request: request, Scaling: []matrix.LoadStep{{Load: "50", Replicas: replicas}}}
	}
	base := with(alone("a", 5), alone("b", 9))
	assert.Empty(t, NewSinceBase(against(t, base, with(alone("b", 9), alone("a", 5)), "")))
	assert.Equal(t, []string{"trigger 1 (redis) is removed"}, NewSinceBase(against(t, base, with(alone("b", 9)), "")))
	assert.Equal(t, []string{"load 50 on trigger 1 alone → 1 replica instead of 9"}, NewSinceBase(against(t, base, with(alone("b", 1), alone("a", 5)), "")))
}

func TestOnlyAProblemThatTheBaseHasIsAccepted(t *testing.T) {
	broken := cellWith(ReconcileFails, "no queue name given")
	accepted := against(t, broken, broken, "")
	assert.True(t, accepted.Accepted)
	assert.Empty(t, NewSinceBase(accepted))
	assert.Equal(t, matrix.VerdictUnexpected, against(t, scaled(1), broken, "").Verdict)
	assert.Equal(t, matrix.VerdictUnexpected, against(t, cellWith(ReconcileFails, "no host given"), broken, "").Verdict)
	assert.Equal(t, matrix.VerdictInconclusive, against(t, cellWith(TimedOut, "slow"), cellWith(TimedOut, "slow"), "").Verdict)
	assert.Equal(t, []string{"it no longer fails"}, NewSinceBase(against(t, broken, scaled(1), "")))
}

func TestAnEditWhoseEffectWasNotSeenIsNamed(t *testing.T) {
	unread := scaled()
	unread.Triggers[0].Read = false
	assert.Empty(t, NewSinceBase(against(t, unread, unread, "")))
	edited := unread
	edited.EditedFields = []string{"spec.maxReplicaCount"}
	assert.Contains(t, NewSinceBase(against(t, unread, edited, ""))[0], "spec.maxReplicaCount changed, and the effect is not known")
}

func TestTimesAreComparedOnlyIfATimerChanged(t *testing.T) {
	timed := func(cooldown string, seconds int) matrix.Cell {
		cell := scaled(1)
		cell.Timing = map[string]string{"cooldownPeriod": cooldown}
		cell.Timeline = &matrix.Timeline{Precision: 45, Down: []matrix.Moment{{Seconds: seconds}}}
		return cell
	}
	assert.Empty(t, NewSinceBase(against(t, timed("300 s", 300), timed("300 s", 400), "")))
	assert.Equal(t, []string{"cooldownPeriod is 290 s instead of 300 s"}, NewSinceBase(against(t, timed("300 s", 300), timed("290 s", 280), "")))
	assert.Equal(t, "the way down to 0 takes 30 s instead of 5 min", NewSinceBase(against(t, timed("300 s", 300), timed("30 s", 30), ""))[0])
}

func TestNothingToTryPassesOnlyAgainstABase(t *testing.T) {
	base := &matrix.Base{Name: "main"}
	assert.Equal(t, ExitOK, ExitStatus(&matrix.Results{Base: base}))
	assert.Equal(t, ExitInconclusive, ExitStatus(&matrix.Results{}))
	incompatible := cellWith(APINotServed, "")
	incompatible.Origin = "a.yaml:1"
	assert.Equal(t, ExitInconclusive, ExitStatus(&matrix.Results{Base: base, Cells: []matrix.Cell{against(t, incompatible, incompatible, "")}}))
}

func TestTheUsersTests(t *testing.T) {
	timeline := matrix.Timeline{Load: "100", Precision: 45, Up: []matrix.Moment{{Seconds: 30, Replicas: 1}, {Seconds: 200, Replicas: 4}}}
	for _, test := range []struct {
		matrix.Test
		outcome matrix.Outcome
		message string
	}{
		{matrix.Test{Load: "100", Replicas: 4}, matrix.Created, ""},
		{matrix.Test{Load: "100", Replicas: 10}, matrix.Wrong, "tests.yaml:3: at load 100 it has 4 replicas, and the test expects 10"},
		{matrix.Test{Load: "7", Replicas: 1}, matrix.Inconclusive, "there is no count"},
		{matrix.Test{Load: "100", Replicas: 4, Within: 200}, matrix.Created, ""},
		{matrix.Test{Load: "100", Replicas: 4, Within: 180}, matrix.Inconclusive, "too near"},
		{matrix.Test{Load: "100", Replicas: 4, Within: 60}, matrix.Wrong, "it has 1 replica after 1 min, and the test expects 4, which takes 3 min 20 s"},
		{matrix.Test{Load: "10", Replicas: 1, Within: 60}, matrix.Inconclusive, "could not be timed"},
	} {
		cell := scaled(1, 4)
		test.Origin = "tests.yaml:3"
		ApplyTests(&cell, []matrix.Test{test.Test}, []matrix.Timeline{timeline})
		assert.Equal(t, test.outcome, cell.Outcome, test.Test)
		assert.Contains(t, cell.Message, test.message)
		assert.Equal(t, test.outcome != matrix.Created, Fails(decided(t, cell, "", cell).Verdict), "no baseline accepts a test that is not met")
	}
}
