package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// These are the load steps that are not numbers.
const (
	serversDown = "down"
	cronOpen    = "cron-open"
)

// CanTakeLoad reports whether an object scales, and KEDA has read all its triggers.
func CanTakeLoad(t *trace.Trace) bool {
	judgement := Judge(t)
	isUnread := func(trigger matrix.Trigger) bool { return keda.IsReadByKEDA(trigger.Type) && !trigger.Read }
	return scales(judgement.Reason) && len(judgement.Triggers) > 0 && !slices.ContainsFunc(judgement.Triggers, isUnread)
}

// scales is true for an object that is fine, and is not paused.
func scales(reason verdict.Reason) bool {
	return reason == verdict.HPACreated || reason == verdict.JobReady
}

// withLoad adds what became of a checked object's triggers, and of its copy under load.
func (f facts) withLoad(judgement Judgement) Judgement {
	// Nothing is meant to be read of an object that is refused or paused.
	isPaused := f.state != nil && keda.AsksForPause(f.state.Pause) && judgement.Reason.IsFine()
	if f.triggers == nil || judgement.Outcome == matrix.Rejected || isPaused {
		judgement.Supplied = append(f.madeUpValues(), f.playedForScenario()...)
		judgement.RestsOnMadeUp = len(f.madeUp) > 0
		return judgement
	}
	loaded := f.loaded()
	// The copy differs only in its timers, so what goes wrong with it is the object's.
	if d := loaded.decideUnderLoad(); d.reason != "" {
		judgement = f.judgementOf(d)
	} else if d := f.decideWhenTimed(); d.reason != "" {
		judgement = f.judgementOf(d)
	}
	judgement.Supplied = append(f.supplied(), playedUnderLoad(loaded.loads)...)
	judgement.RestsOnMadeUp = len(f.madeUp) > 0
	resources := lo.FlatMap(loaded.loads, func(load trace.Load, _ int) []string { return load.Resources })
	judgement.Triggers = f.readTriggers(judgement, resources)

	// Counts that leave a trigger out are not the object's.
	if firstUnread(judgement.Triggers) != "" {
		return judgement
	}
	f.addCounts(&judgement, loaded)
	if judgement.Scaling != nil && f.state != nil {
		judgement.warn(f.scalingWarnings(judgement, loaded))
	}
	f.addTimelines(&judgement)
	return judgement
}

// loaded returns the facts about the copy under load, which are empty if there was none.
func (f facts) loaded() facts {
	if f.underLoad == nil {
		return facts{}
	}
	return gather(f.underLoad)
}

// decideUnderLoad returns what went wrong with a copy under load, if anything did. What was proven
// comes before a later time-out.
func (f facts) decideUnderLoad() decision {
	if d := f.ofCluster(); d.reason != "" {
		return d.prefixed("under load, ")
	}
	for _, load := range f.loads {
		if d := ofFailedWrite(load.FailedWrite); d.reason != "" {
			return d.prefixed("at " + scalingtext.StepName(load.Trigger, load.Load) + ", ")
		}
		if d := ofFallback(load); d.reason != "" {
			return d
		}
	}
	if f.stop != nil && !f.stop.IsLimit {
		return f.ofStop().prefixed("under load, ")
	}
	return decision{}
}

// ofFallback finds a fallback that does not start although reads keep failing. It goes by what KEDA
// reports and not by the count, which may equal the fallback's by chance, as at the maximum.
func ofFallback(load trace.Load) decision {
	fallback := load.Fallback
	switch {
	case fallback == nil || !load.AtRest || !fallback.Stalled || load.FailedReads <= fallback.Threshold:
		return decision{}
	// KEDA has said that no fallback applies to such a trigger.
	case fallback.Declined:
		return decision{}
	// A target keeps its count while reads fail, and that is all that this behavior asks for.
	case fallback.Behavior == "currentReplicas":
		return decision{}
	// Some releases fall back to zero by taking the triggers for idle, and report nothing.
	case fallback.Replicas == 0 && load.Last() == 0:
		return decision{}
	}
	explanation := fmt.Sprintf("the fallback never starts: with its servers down, reads have failed past the failureThreshold of %d, "+
		"and KEDA does not fall back to %d replicas; the target stays at %d", fallback.Threshold, fallback.Replicas, load.Last())
	// The words of a failed read differ from one read to the next, so they stay out of the signature.
	return decision{reason: verdict.FallbackNotStarted, explanation: explanation, evidence: matrix.Quote{From: fromOperator, Text: load.Failure}}
}

// hasCount reports whether a load step ended on a count that KEDA and the HPA meant to give.
func hasCount(load trace.Load) bool {
	return load.AtRest && load.FailedWrite == nil && !fellBackByRace(load)
}

// fellBackByRace recognises a fallback that came only because the copy under load polls each second.
func fellBackByRace(load trace.Load) bool { return load.Fallback != nil && load.Fallback.WonRace }

func playedUnderLoad(loads []trace.Load) []string {
	var supplied []string
	if slices.ContainsFunc(loads, func(load trace.Load) bool { return load.Pods }) {
		supplied = append(supplied, readyPods)
	}
	if slices.ContainsFunc(loads, func(load trace.Load) bool { return load.CountedPods }) {
		supplied = append(supplied, "the pods that its kubernetes-workload trigger counts")
	}
	return supplied
}

func (f facts) scalingWarnings(judgement Judgement, loaded facts) []matrix.Quote {
	var grounds []matrix.Quote
	add := func(warning matrix.Warning, format string, args ...any) {
		grounds = append(grounds, matrix.Quote{From: fromSuite, Text: fmt.Sprintf(format, args...), Warning: warning})
	}
	minimum := lo.FromPtr(f.state.MinReplicas)
	rose := slices.ContainsFunc(loaded.loads, func(load trace.Load) bool {
		return load.Load != serversDown && !load.Return && hasCount(load) && load.Last() > minimum
	})
	// A step without a count may be the very one at which it scales.
	mayHaveRisen := slices.ContainsFunc(f.stepsWithoutCount(judgement), func(step trace.LoadAt) bool { return step.Load != serversDown })
	if !rose && !mayHaveRisen {
		add(matrix.NeverScalesUp, "it did not rise above its minimum of %d at any load tried; try others with --load", minimum)
	}

	idle := *cmp.Or(f.state.IdleReplicas, &minimum)
	if atZero, found := lo.Find(judgement.Scaling, func(step matrix.LoadStep) bool { return step.Load == "0" }); found {
		idle = atZero.Replicas
	}
	if jobs := loaded.jobsAtEdit; jobs.Deleted > 0 {
		add(matrix.EditDeletesJobs, "any change to this ScaledJob deletes its running Jobs, as a harmless one did here; set rollout.strategy: gradual to let them finish")
	}
	for _, load := range loaded.loads {
		if load.Return && hasCount(load) && load.Last() > idle {
			add(matrix.NeverScalesDown, "back at load 0 it stays at %d replicas, and does not come down to %d", load.Last(), idle)
		}
		asksForZero := load.Fallback != nil && load.Fallback.Replicas == 0
		if len(load.FallsFrom) > 0 && !asksForZero {
			add(matrix.FallsToZero, "with its servers down, KEDA took a failed poll for no load, and scaled the target from %d to zero. "+
				"That can happen at any poll once an outage has outlasted cooldownPeriod; a minReplicaCount above 0, with no idleReplicaCount, rules it out", load.FallsFrom[0])
		}
	}
	return grounds
}
