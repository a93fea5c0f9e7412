package keda

import "strconv"

// These annotations pause an object's scaling, or one direction of it. Each starts with Paused.
const (
	Paused         = "autoscaling.keda.sh/paused"
	PausedReplicas = Paused + "-replicas"
	PausedScaleIn  = Paused + "-scale-in"
	PausedScaleOut = Paused + "-scale-out"
)

// AsksForPause reports whether an object's annotations ask KEDA to stop scaling it altogether.
func AsksForPause(annotations map[string]string) bool {
	_, hasReplicas := annotations[PausedReplicas]
	return hasReplicas || IsSwitchedOn(annotations, Paused)
}

// IsSwitchedOn takes any value of an annotation but a plain false as true, as KEDA documents.
func IsSwitchedOn(annotations map[string]string, key string) bool {
	text, found := annotations[key]
	on, err := strconv.ParseBool(text)
	return found && (on || err != nil)
}
