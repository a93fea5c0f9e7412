package judge

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// missingLoads gives the reason for each load step that applies to an object and has no count.
func (f facts) missingLoads(judgement Judgement) []matrix.MissingLoad {
	if !scales(judgement.Reason) && f.underLoad == nil {
		return nil
	}
	loaded := f.loaded()
	var missing []matrix.MissingLoad
	for _, name := range f.loadsWithoutCount(judgement.Scaling) {
		missing = append(missing, matrix.MissingLoad{Load: name, Why: loaded.whyNoCount(name, judgement.Triggers)})
	}
	return missing
}

// loadsWithoutCount names the load steps that apply to the object, and are not in scaling.
func (f facts) loadsWithoutCount(scaling []matrix.LoadStep) []string {
	if len(f.askedLoads) == 0 {
		return nil
	}
	types := lo.Map(f.triggers, func(trigger trace.PlayedTrigger, _ int) string { return trigger.Type })
	steps := slices.Clone(f.askedLoads)
	if !slices.ContainsFunc(types, keda.NeedsServer) {
		steps = lo.Without(steps, serversDown)
	}
	if slices.Contains(types, keda.Cron) {
		steps = append(steps, cronOpen)
	}
	counted := lo.Map(scaling, func(step matrix.LoadStep, _ int) string { return step.Load })
	return lo.Without(steps, counted...)
}

// whyNoCount explains a missing step from the facts about the copy under load.
func (f facts) whyNoCount(name string, triggers []matrix.Trigger) string {
	load, wasTaken := lo.Find(f.loads, func(load trace.Load) bool { return load.Load == name && !load.Return })
	switch {
	case load.Limit != "":
		return load.Limit
	case load.FailedWrite != nil:
		return describeFailedWrite(*load.FailedWrite) + load.FailedWrite.Words
	case fellBackByRace(load):
		return "the fallback starts only if a poll meets the outage before a read for the HPA does, which a longer pollingInterval makes unlikely"
	case Flaps(load.Replicas):
		return "the count does not come to rest: " + describeFlapping(load.Replicas)
	case !load.AtRest && load.Failure != "" && name != serversDown:
		return "its metrics keep failing: " + load.Failure
	case !load.AtRest && f.stop != nil:
		return f.stop.Words
	case !wasTaken && f.refusal != nil:
		return "its copy with short timers was refused: " + f.refusal.Words
	case firstUnread(triggers) != "":
		return firstUnread(triggers) + " was not read"
	case wasTaken:
		return "the count does not come to rest"
	}
	return "the load steps ended before this one"
}

// firstUnread names the first trigger that KEDA or the HPA got no value for, if there is one.
func firstUnread(triggers []matrix.Trigger) string {
	for i, trigger := range triggers {
		if !trigger.Read {
			return fmt.Sprintf("trigger %d (%s)", i+1, trigger.Type)
		}
	}
	return ""
}
