package testbed

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
)

// namedBy returns the positions of the suspects that a panic points to. That only orders the search.
func namedBy(crash install.Crash, suspects []*task) []int {
	var named []int
	for i, suspect := range suspects {
		if crash.Namespace == suspect.namespace.Name || crash.Namespace == "" && suspect.scenario.hasScaler(crash.Scaler) {
			named = append(named, i)
		}
	}
	if named != nil && len(named) < len(suspects) {
		return named
	}
	// The culprit is mostly among the last objects that the operator wrote about.
	var latest []int
	for _, namespace := range crash.Recent {
		i := slices.IndexFunc(suspects, func(suspect *task) bool { return suspect.namespace.Name == namespace })
		if i >= 0 && len(latest) < max(1, len(suspects)/4) {
			latest = append(latest, i)
		}
	}
	return latest
}

// hasScaler compares loosely, since a scaler is not always named as its trigger is: redis serves a
// redis-cluster trigger, and cpu-memory a cpu one.
func (s Scenario) hasScaler(scaler string) bool {
	return scaler != "" && slices.ContainsFunc(s.ReadSubject().TriggerTypes(), func(trigger string) bool {
		return strings.Contains(scaler, trigger) || strings.Contains(trigger, scaler)
	})
}
