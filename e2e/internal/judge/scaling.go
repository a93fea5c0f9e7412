package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// CanTakeLoad reports whether an object scales, and KEDA has read all its triggers.
func CanTakeLoad(t *trace.Trace) bool {
	judgement := Judge(t)
	return (judgement.Reason == verdict.HPACreated || judgement.Reason == verdict.JobReady) && len(judgement.Triggers) > 0 &&
		!slices.ContainsFunc(judgement.Triggers, func(trigger matrix.Trigger) bool { return keda.IsReadByKEDA(trigger.Type) && !trigger.Read })
}

// withScaling adds what became of the triggers, and of the copy under load.
func (f facts) withScaling(judgement Judgement) Judgement {
	judgement.Supplied = append(f.madeUpValues(), f.playedForScenario()...)
	// Nothing is meant to be read of an object that is refused or paused.
	if f.triggers == nil || judgement.Outcome == matrix.Rejected || f.state != nil && keda.AsksForPause(f.state.Pause) && judgement.Reason.IsFine() {
		return judgement
	}
	var loaded facts
	if f.underLoad != nil {
		loaded = gather(f.underLoad)
	}
	// The copy differs only in its timers, so a crash is the object's.
	if d := loaded.ofCluster(); d.Reason != "" {
		d.lead = "under load, " + d.lead
		judgement = f.judgementOf(d)
	}
	var resources []string
	judgement.Supplied = f.supplied()
	for _, load := range loaded.loads {
		resources = append(resources, load.Resources...)
		if isDecisive(load) && !load.Return {
			judgement.Scaling = append(judgement.Scaling, matrix.LoadStep{Load: load.Load, Replicas: lastOf(load)})
		}
	}
	if slices.ContainsFunc(loaded.loads, func(load trace.Load) bool { return load.Pods }) {
		judgement.Supplied = append(judgement.Supplied, readyPods)
	}
	if slices.ContainsFunc(loaded.loads, func(load trace.Load) bool { return load.CountedPods }) {
		judgement.Supplied = append(judgement.Supplied, "the pods that its kubernetes-workload trigger counts")
	}
	judgement.Triggers = f.readTriggers(judgement, resources)
	// Counts that leave a trigger out are not the object's.
	if slices.ContainsFunc(judgement.Triggers, func(trigger matrix.Trigger) bool { return !trigger.Read }) {
		judgement.Scaling = nil
	}
	if judgement.Scaling != nil && f.state != nil {
		judgement.warn(f.scalingWarnings(judgement.Scaling, loaded.loads))
	}
	return judgement
}

// isDecisive leaves out a fall to zero while reads fail. In 2.20 a poll can lose its failure to a
// read for the HPA, which the short timers make likely, but not certain.
func isDecisive(load trace.Load) bool {
	return load.AtRest && (load.Load != "down" || load.FailedReads == 0 || lastOf(load) > 0 || load.Replicas[0] == 0)
}

func lastOf(load trace.Load) int { return load.Replicas[len(load.Replicas)-1] }

func (f facts) scalingWarnings(scaling []matrix.LoadStep, loads []trace.Load) (grounds []matrix.Quote) {
	add := func(warning matrix.Warning, format string, args ...any) {
		grounds = append(grounds, matrix.Quote{From: "keda-compat", Text: fmt.Sprintf(format, args...), Warning: warning})
	}
	minimum := *cmp.Or(f.state.MinReplicas, new(0))
	// A step without a count may be the very one at which it scales.
	allAtRest := !slices.ContainsFunc(loads, func(load trace.Load) bool { return !isDecisive(load) })
	if allAtRest && !slices.ContainsFunc(scaling, func(step matrix.LoadStep) bool { return step.Load != "down" && step.Replicas > minimum }) {
		add(matrix.NeverScalesUp, "it did not rise above its minimum of %d at any load tried; try others with --load", minimum)
	}
	idle := *cmp.Or(f.state.IdleReplicas, &minimum)
	if i := slices.IndexFunc(scaling, func(step matrix.LoadStep) bool { return step.Load == "0" }); i >= 0 {
		idle = scaling[i].Replicas
	}
	for _, load := range loads {
		if load.Return && load.AtRest && lastOf(load) > idle {
			add(matrix.NeverScalesDown, "back at load 0 it stays at %d replicas, and does not come down to %d", lastOf(load), idle)
		}
	}
	return grounds
}
