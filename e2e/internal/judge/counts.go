package judge

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// CountAt returns the count at which an object came to rest in a load step, if it did.
func CountAt(t *trace.Trace, step trace.LoadAt) (replicas int, found bool) {
	f := gather(t)
	load, wasTaken := f.loaded().taken(step, f.triggerTypes())
	if !wasTaken || !hasCount(load) {
		return 0, false
	}
	return load.Last(), true
}

// StepForAll returns the step for all triggers that tells as much as one for a single trigger, if there is such.
// So it is where the trigger is the only one, or the only one whose window can be opened.
func StepForAll(step trace.LoadAt, triggerTypes []string) (trace.LoadAt, bool) {
	isOnlyWindow := step.Load == cronOpen && lo.Count(triggerTypes, keda.Cron) == 1
	return trace.LoadAt{Load: step.Load}, len(triggerTypes) == 1 || isOnlyWindow
}

func (f facts) triggerTypes() []string {
	return lo.Map(f.triggers, func(trigger trace.PlayedTrigger, _ int) string { return trigger.Type })
}

// taken finds a step among the facts about the copy under load.
func (f facts) taken(step trace.LoadAt, triggerTypes []string) (trace.Load, bool) {
	find := func(wanted trace.LoadAt) (trace.Load, bool) {
		return lo.Find(f.loads, func(load trace.Load) bool { return load.At() == wanted && !load.Return })
	}
	load, found := find(step)
	if forAll, isSame := StepForAll(step, triggerTypes); !found && isSame {
		return find(forAll)
	}
	return load, found
}

// addCounts gives the object, and each of its triggers, the counts of their load steps.
func (f facts) addCounts(judgement *Judgement, loaded facts) {
	for _, load := range loaded.loads {
		if !hasCount(load) || load.Return || load.Trigger != 0 {
			continue
		}
		step := matrix.LoadStep{Load: load.Load, Replicas: load.Last()}
		// A step that only this object took came last, and is easier to read among its neighbours.
		position := slices.IndexFunc(judgement.Scaling, func(other matrix.LoadStep) bool { return scalingtext.CompareLoads(other.Load, load.Load) > 0 })
		if position < 0 || slices.Contains(f.askedLoads, load.Load) {
			position = len(judgement.Scaling)
		}
		judgement.Scaling = slices.Insert(judgement.Scaling, position, step)
	}
	for _, step := range f.ownLoads {
		if load, wasTaken := loaded.taken(step, f.triggerTypes()); wasTaken && hasCount(load) && step.Trigger > 0 {
			trigger := &judgement.Triggers[step.Trigger-1]
			trigger.Scaling = append(trigger.Scaling, matrix.LoadStep{Load: step.Load, Replicas: load.Last()})
		}
	}
}
