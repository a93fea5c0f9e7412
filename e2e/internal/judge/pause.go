package judge

import (
	"fmt"
	"strconv"

	"github.com/samber/lo"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// ignoredPause describes a pause that the object asks for, and that has no effect. It is empty if there is none.
func ignoredPause(state *trace.State) string {
	ignored := func(annotation, effect string) string {
		return fmt.Sprintf("the annotation %s has no effect: %s", annotation, effect)
	}
	// Any value of paused-replicas asks for a pause, even 0.
	annotation, asksForAny := lo.Find([]string{keda.Paused, keda.PausedReplicas, keda.PausedScaleIn, keda.PausedScaleOut}, func(key string) bool {
		return keda.IsSwitchedOn(state.Pause, key) || key == keda.PausedReplicas && lo.HasKey(state.Pause, key)
	})
	if asksForAny && state.Kind == keda.ScaledJob && state.Ready && !state.Paused {
		return ignored(annotation, "KEDA goes on polling, and starting Jobs")
	}
	if state.HPA == nil {
		return ""
	}
	behavior := lo.FromPtr(readHPASpec(state.HPA.Spec).Behavior)
	switch {
	case keda.AsksForPause(state.Pause) && isPinned(state):
		return ""
	case keda.AsksForPause(state.Pause):
		return ignored(annotation, "the HPA goes on scaling the target")
	case keda.IsSwitchedOn(state.Pause, keda.PausedScaleIn) && !IsDisabled(behavior.ScaleDown):
		return ignored(keda.PausedScaleIn, "the HPA can still scale the target in")
	case keda.IsSwitchedOn(state.Pause, keda.PausedScaleOut) && !IsDisabled(behavior.ScaleUp):
		return ignored(keda.PausedScaleOut, "the HPA can still scale the target out")
	}
	return ""
}

// isPinned reports whether a paused object's HPA holds its target at one count. Old releases pause so.
func isPinned(state *trace.State) bool {
	spec := readHPASpec(state.HPA.Spec)
	if lo.FromPtr(spec.MinReplicas) != spec.MaxReplicas {
		return false
	}
	if replicas, err := strconv.Atoi(state.Pause[keda.PausedReplicas]); err == nil {
		return int(spec.MaxReplicas) == max(replicas, 1)
	}
	// An HPA of one replica still leaves KEDA to scale to zero and back.
	return state.MinReplicas != nil && *state.MinReplicas == int(spec.MaxReplicas)
}

// IsDisabled reports whether an HPA's rules for one direction forbid it to scale that way.
func IsDisabled(rules *autoscalingv2.HPAScalingRules) bool {
	return rules != nil && lo.FromPtr(rules.SelectPolicy) == autoscalingv2.DisabledPolicySelect
}
