package judge

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// PausePrefix starts every annotation that pauses something.
const PausePrefix = "autoscaling.keda.sh/paused"

const (
	paused         = PausePrefix
	pausedReplicas = PausePrefix + "-replicas"
	pausedScaleIn  = PausePrefix + "-scale-in"
	pausedScaleOut = PausePrefix + "-scale-out"
)

// AsksForPause reports whether an object's annotations ask KEDA to stop scaling it altogether.
func AsksForPause(annotations map[string]string) bool {
	_, hasReplicas := annotations[pausedReplicas]
	return hasReplicas || isOn(annotations, paused)
}

// isOn takes anything but a plain false as true, as KEDA documents.
func isOn(annotations map[string]string, key string) bool {
	text, found := annotations[key]
	on, err := strconv.ParseBool(text)
	return found && (on || err != nil)
}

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
	if replicas, err := strconv.Atoi(state.Pause[pausedReplicas]); err == nil {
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
	annotation := paused
	if !isOn(state.Pause, paused) {
		annotation = pausedReplicas
	}
	switch asks := AsksForPause(state.Pause); {
	case state.Kind == "ScaledJob" && state.Ready && !state.Paused:
		for _, key := range []string{paused, pausedReplicas, pausedScaleIn, pausedScaleOut} {
			if isOn(state.Pause, key) || key == pausedReplicas && asks {
				return ignored(key, "KEDA goes on polling, and starting Jobs")
			}
		}
	case state.HPA == nil:
	case asks && !isPinned(state):
		return ignored(annotation, "the HPA goes on scaling the target")
	case asks:
	case isOn(state.Pause, pausedScaleIn) && limitsOf(state.HPA).Behavior.ScaleDown.SelectPolicy != "Disabled":
		return ignored(pausedScaleIn, "the HPA can still scale the target in")
	case isOn(state.Pause, pausedScaleOut) && limitsOf(state.HPA).Behavior.ScaleUp.SelectPolicy != "Disabled":
		return ignored(pausedScaleOut, "the HPA can still scale the target out")
	}
	return ""
}
