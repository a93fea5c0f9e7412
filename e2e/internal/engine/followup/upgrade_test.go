package followup

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// upgradeWith returns the objects with their answers, and the size of each group that followed the route.
func upgradeWith(objects []Object, answer func(object *upgraded, group []*upgraded) []testbed.Answers) (list []*upgraded, groups []int) {
	list = lo.Map(objects, func(object Object, _ int) *upgraded { return &upgraded{Object: object} })
	u := upgrader{say: func(string, ...any) {}, followRoute: func(group []*upgraded) [][]testbed.Answers {
		groups = append(groups, len(group))
		return lo.Map(group, func(object *upgraded, _ int) []testbed.Answers { return answer(object, group) })
	}}
	u.playAll(list)
	return list, groups
}

func allThree(seen *trace.Trace) testbed.Answers {
	return testbed.Answers{Stored: seen, Reapplied: seen, Created: seen}
}

func (r *recording) fine() *trace.Trace { return withoutFollowUps(r.traces["sound"]) }

func TestAnUpgradeThatCrashesOnlyWithMadeUpValuesWarnsAtThatStep(t *testing.T) {
	r := loadRecording(t)
	list, groups := upgradeWith(r.objects("sound", "no-query"), func(object *upgraded, _ []*upgraded) []testbed.Answers {
		if object.MadeUp != nil {
			return []testbed.Answers{allThree(r.fine()), allThree(&trace.Trace{Events: []trace.Event{crash}})}
		}
		return []testbed.Answers{allThree(r.fine()), allThree(r.fine())}
	})
	assert.Equal(t, []int{2, 1}, groups)
	assert.NotContains(t, judge.Judge(list[1].answers[0].Stored).Warnings, matrix.CrashWithMadeUp)
	judgement := judge.Judge(list[1].answers[1].Stored)
	assert.Equal(t, verdict.HPACreated, judgement.Reason)
	assert.Contains(t, judgement.Warnings, matrix.CrashWithMadeUp)
}

func TestAStoredObjectThatWasHeldUpFollowsTheRouteAgainAndKeepsItsFindings(t *testing.T) {
	r := loadRecording(t)
	refused := withoutFollowUps(r.traces["refused"])
	list, groups := upgradeWith(r.objects("sound", "hidden"), func(object *upgraded, group []*upgraded) []testbed.Answers {
		isSlow := object.Name == "hidden"
		if len(group) == 1 && !isSlow {
			return []testbed.Answers{allThree(r.fine()), allThree(r.fine())}
		}
		heldUp := testbed.Answers{Stored: timedOut(isSlow), Reapplied: timedOut(isSlow), Created: r.fine()}
		return []testbed.Answers{heldUp, allThree(refused)}
	})
	assert.Equal(t, []int{2, 1, 1}, groups)
	storedReasons := func(object *upgraded) []verdict.Reason {
		return reasonsOf([]*trace.Trace{object.answers[0].Stored, object.answers[1].Stored})
	}
	assert.Equal(t, []verdict.Reason{verdict.HPACreated, verdict.RefusedBySchema}, storedReasons(list[0]))
	assert.Equal(t, []verdict.Reason{verdict.TimedOut, verdict.RefusedBySchema}, storedReasons(list[1]))
}

func TestAnObjectThatTimesOutWhenItIsCreatedDoesNotFollowTheRouteAgain(t *testing.T) {
	r := loadRecording(t)
	_, groups := upgradeWith(r.objects("sound", "hidden"), func(*upgraded, []*upgraded) []testbed.Answers {
		return []testbed.Answers{allThree(timedOut(true))}
	})
	assert.Equal(t, []int{2}, groups)
}
