package steps

import (
	"fmt"
	"math"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
)

const (
	// MaxPods is the size of the largest set of pods that is played.
	MaxPods = 1000
	// maxFailureThreshold is the highest threshold of a fallback that a load step waits for. Each
	// failure takes a poll, and KEDA polls at most once a second.
	maxFailureThreshold = 50
)

// limitError says that keda-compat cannot play something, which is no fault of the object's.
type limitError string

func (e limitError) Error() string { return string(e) }

func tooManyPods(count int) limitError {
	return limitError(fmt.Sprintf("%d pods are more than the %d that can be played", count, MaxPods))
}

func podsRefused(words string) limitError {
	return limitError("its pods cannot be played: " + words)
}

// limitAt says why one load step cannot be taken with an object. It is empty if the step can.
func limitAt(step trace.LoadAt, object keda.Scalable) string {
	for _, triggerType := range object.TriggerTypes() {
		switch load := loadOfType(step, triggerType, object); {
		case load <= MaxLoadOf(triggerType):
		case triggerType == keda.KubernetesWorkload:
			return tooManyPods(load).Error()
		case standin.ListsWork(triggerType):
			return fmt.Sprintf("its stand-in lists each piece of work, and at most %d", standin.MaxListed)
		default:
			return fmt.Sprintf("a %s trigger can have a load of at most %d", triggerType, MaxLoadOf(triggerType))
		}
	}
	if fallback := object.Spec.Fallback; step.Load == string(standin.Down) && fallback != nil && fallback.FailureThreshold > maxFailureThreshold {
		return fmt.Sprintf("its fallback is due after %d failed reads, and keda-compat waits for at most %d",
			fallback.FailureThreshold, maxFailureThreshold)
	}
	return ""
}

// MaxLoadOf is the highest load that can be played for a type of trigger.
func MaxLoadOf(triggerType string) int {
	switch {
	case triggerType == keda.KubernetesWorkload:
		return MaxPods
	case standin.ListsWork(triggerType):
		return standin.MaxListed
	// Its load may be the length of a list in the answer.
	case triggerType == "metrics-api":
		return standin.MaxSharedLoad
	// These often measure bytes. The other protocols count in 32 bits.
	case slices.Contains([]string{"prometheus", "loki", "datadog", "postgresql", "mysql"}, triggerType):
		return standin.MaxOwnLoad
	}
	return math.MaxInt32
}
