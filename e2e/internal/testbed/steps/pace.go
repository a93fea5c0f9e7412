package steps

import (
	"slices"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Pace is what a scenario needs of the HPA controller's period.
type Pace int

const (
	// AnyPace is for a scenario that does not mind, and so can fill the time in which others wait.
	AnyPace Pace = iota
	// Quick is for a scenario that counts passes.
	Quick
	// Slow is for an HPA that averages a metric over a target without pods. Each pass then changes
	// its status, which up to KEDA 2.12 brings a reconcile; with many, the operator never catches up.
	Slow
)

// PaceOf returns what a scenario needs.
func PaceOf(scenario *scenarios.Scenario) Pace {
	if WaitsForScaling(scenario) {
		return Quick
	}
	for _, step := range scenario.Steps {
		if step.Apply != nil && slices.ContainsFunc(keda.ReadScalable(step.Apply.JSON).Spec.Triggers, isAveraged) {
			return Slow
		}
	}
	return AnyPace
}

func isAveraged(t keda.Trigger) bool {
	return keda.IsReadByKEDA(t.Type) && (t.MetricType == "" || t.MetricType == "AverageValue")
}

// WaitsForScaling reports whether a scenario counts passes of the HPA controller.
func WaitsForScaling(scenario *scenarios.Scenario) bool {
	return slices.ContainsFunc(scenario.Steps, waitsForScaling)
}

func waitsForScaling(step scenarios.Step) bool {
	// A warning comes with the API server's answer, but any other text may take polls and passes.
	expectsLateText := step.Expect != nil && step.Expect.Kind == "" && step.Expect.Warning == ""
	return step.Metric != "" || step.Readings != nil || step.Pods != "" || isWatched(step) || expectsLateText
}
