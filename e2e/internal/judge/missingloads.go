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
	for _, step := range f.stepsWithoutCount(judgement) {
		// Without any count, the object's own steps would only repeat the reason.
		if step.Trigger == 0 || judgement.Scaling != nil {
			missing = append(missing, matrix.MissingLoad{Trigger: step.Trigger, Load: step.Load, Why: loaded.whyNoCount(step, f.triggerTypes(), judgement.Triggers)})
		}
	}
	return missing
}

// stepsWithoutCount names the load steps that apply to the object, and have no count in the judgement.
func (f facts) stepsWithoutCount(judgement Judgement) []trace.LoadAt {
	if len(f.askedLoads) == 0 {
		return nil
	}
	loads := slices.Clone(f.askedLoads)
	if !slices.ContainsFunc(f.triggerTypes(), keda.NeedsServer) {
		loads = lo.Without(loads, serversDown)
	}
	if slices.Contains(f.triggerTypes(), keda.Cron) {
		loads = append(loads, cronOpen)
	}
	steps := lo.Map(loads, func(load string, _ int) trace.LoadAt { return trace.LoadAt{Load: load} })
	for _, step := range f.ownLoads {
		if forAll, isSame := StepForAll(step, f.triggerTypes()); !isSame || !slices.Contains(steps, forAll) {
			steps = append(steps, step)
		}
	}
	return lo.Reject(lo.Uniq(steps), func(step trace.LoadAt, _ int) bool {
		counts := judgement.Scaling
		if step.Trigger > 0 && step.Trigger <= len(judgement.Triggers) {
			counts = judgement.Triggers[step.Trigger-1].Scaling
		}
		return slices.ContainsFunc(counts, func(count matrix.LoadStep) bool { return count.Load == step.Load })
	})
}

// whyNoCount explains a missing step from the facts about the copy under load.
func (f facts) whyNoCount(step trace.LoadAt, triggerTypes []string, triggers []matrix.Trigger) string {
	load, wasTaken := f.taken(step, triggerTypes)
	switch {
	case load.Limit != "":
		return load.Limit
	case load.FailedWrite != nil:
		return describeFailedWrite(*load.FailedWrite) + load.FailedWrite.Words
	case fellBackByRace(load):
		return "the fallback starts only if a poll meets the outage before a read for the HPA does, which a longer pollingInterval makes unlikely"
	case Flaps(load.Replicas):
		return "the count does not come to rest: " + describeFlapping(load.Replicas)
	case !load.AtRest && load.Failure != "" && step.Load != serversDown:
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
