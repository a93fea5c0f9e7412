package steps

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
)

const (
	// maxPods is the size of the largest set of pods that is played.
	maxPods = 1000
	// maxFailureThreshold is the highest threshold of a fallback that a load step waits for. Each
	// failure takes a poll, and KEDA polls at most once a second.
	maxFailureThreshold = 50
)

// limitError says that keda-compat cannot play something, which is no fault of the object's.
type limitError string

func (e limitError) Error() string { return string(e) }

func tooManyPods(count int) limitError {
	return limitError(fmt.Sprintf("%d pods are more than the %d that can be played", count, maxPods))
}

func podsRefused(words string) limitError {
	return limitError("its pods cannot be played: " + words)
}

// limitAt says why one load step cannot be taken with an object. It is empty if the step can.
func limitAt(load standin.Load, object keda.Scalable) string {
	fallback := object.Spec.Fallback
	switch {
	case load.Number() > maxPods && slices.Contains(object.TriggerTypes(), keda.KubernetesWorkload):
		return tooManyPods(load.Number()).Error()
	case load.Number() > standin.MaxListed && slices.ContainsFunc(object.TriggerTypes(), standin.ListsWork):
		return fmt.Sprintf("its stand-in lists each piece of work, and at most %d", standin.MaxListed)
	case load == standin.Down && fallback != nil && fallback.FailureThreshold > maxFailureThreshold:
		return fmt.Sprintf("its fallback is due after %d failed reads, and keda-compat waits for at most %d",
			fallback.FailureThreshold, maxFailureThreshold)
	}
	return ""
}
