package judge

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// hpaLimits is what in an HPA's spec can stop it from scaling.
type hpaLimits struct {
	MinReplicas, MaxReplicas int
	Behavior                 struct{ ScaleUp, ScaleDown struct{ SelectPolicy string } }
}

func limitsOf(hpa *trace.HPA) hpaLimits {
	var limits hpaLimits
	_ = json.Unmarshal(hpa.Spec, &limits) // The API server has checked the types.
	return limits
}

// isPinned reports whether a paused object's HPA holds its target at one count. Old releases pause so.
func isPinned(state *trace.State) bool {
	limits := limitsOf(state.HPA)
	if limits.MinReplicas != limits.MaxReplicas {
		return false
	}
	if replicas, err := strconv.Atoi(state.Pause[keda.PausedReplicas]); err == nil {
		return limits.MaxReplicas == max(replicas, 1)
	}
	// An HPA of one replica still leaves KEDA to scale to zero and back.
	return state.MinReplicas != nil && *state.MinReplicas == limits.MaxReplicas
}

// ignoredPause describes a pause that the object asks for, and that has no effect.
func ignoredPause(state *trace.State) string {
	ignored := func(annotation, effect string) string {
		return fmt.Sprintf("the annotation %s has no effect: %s", annotation, effect)
	}
	annotation := keda.Paused
	if !keda.IsSwitchedOn(state.Pause, keda.Paused) {
		annotation = keda.PausedReplicas
	}
	switch asks := keda.AsksForPause(state.Pause); {
	case state.Kind == "ScaledJob" && state.Ready && !state.Paused:
		for _, key := range []string{keda.Paused, keda.PausedReplicas, keda.PausedScaleIn, keda.PausedScaleOut} {
			if keda.IsSwitchedOn(state.Pause, key) || key == keda.PausedReplicas && asks {
				return ignored(key, "KEDA goes on polling, and starting Jobs")
			}
		}
	case state.HPA == nil:
	case asks && !isPinned(state):
		return ignored(annotation, "the HPA goes on scaling the target")
	case asks:
	case keda.IsSwitchedOn(state.Pause, keda.PausedScaleIn) && limitsOf(state.HPA).Behavior.ScaleDown.SelectPolicy != "Disabled":
		return ignored(keda.PausedScaleIn, "the HPA can still scale the target in")
	case keda.IsSwitchedOn(state.Pause, keda.PausedScaleOut) && limitsOf(state.HPA).Behavior.ScaleUp.SelectPolicy != "Disabled":
		return ignored(keda.PausedScaleOut, "the HPA can still scale the target out")
	}
	return ""
}
