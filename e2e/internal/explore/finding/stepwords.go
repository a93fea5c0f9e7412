package finding

import (
	"fmt"

	"github.com/keda-compat/keda-compat/scenarios"
)

// inWords tells a reader how to take a step by hand. It returns the YAML that follows the words too, if any.
func inWords(step scenarios.Step) (words string, content any) {
	switch {
	case step.Apply != nil:
		return applyInWords(step), step.Apply
	case step.Delete != nil:
		return fmt.Sprintf("Delete the %s %s.", step.Delete.Kind, step.Delete.Name), nil
	case step.Restart != "":
		return "Restart KEDA's operator.", nil
	case step.Scale != nil:
		return fmt.Sprintf("Scale the target to %d.", *step.Scale), nil
	case step.Readings != nil:
		return readingsInWords(step), nil
	case step.Pods != "":
		return podsInWords(step), nil
	case len(step.NamespaceLabels) > 0:
		return "Label the namespace:", step.NamespaceLabels
	case step.Expect != nil:
		return "Check, once it is at rest:", step.Expect
	}
	return metricInWords(step), nil
}

func applyInWords(step scenarios.Step) string {
	words := "Apply"
	if step.ServerSide {
		words += ", on the server side"
	}
	if step.Strict {
		words += ", with strict field validation"
	}
	if step.OlderSchema {
		words += ", while the CRD admits any spec"
	}
	return words + ":"
}

func podsOf(step scenarios.Step) string {
	if step.Pod > 0 {
		return fmt.Sprint("pod ", step.Pod)
	}
	return "the pods"
}

func readingsInWords(step scenarios.Step) string {
	readings := step.Readings
	if readings.Absent {
		return fmt.Sprintf("Let %s have no readings.", podsOf(step))
	}
	words := fmt.Sprintf("Let the pods use %d%% of one pod's cpu request between them, and %d%% of its memory request.", readings.CPU, readings.Memory)
	if step.Pod > 0 {
		words = fmt.Sprintf("Let pod %d use %d%% of its cpu request, and %d%% of its memory request.", step.Pod, readings.CPU, readings.Memory)
	}
	if readings.Without != "" {
		words += fmt.Sprintf(" The container %s has no reading.", readings.Without)
	}
	return words
}

func podsInWords(step scenarios.Step) string {
	switch {
	case step.Pods.Ends():
		return fmt.Sprintf("Let %s %s.", podsOf(step), step.Pods)
	case step.Pods == scenarios.PodsEndSlowly:
		return "Let pods that are deleted take long to end."
	}
	return "Let pods become ready, and end at once when they are deleted."
}

func metricInWords(step scenarios.Step) string {
	words := "Let the servers"
	if step.Of != "" {
		words = "Let the server " + step.Of
	}
	switch {
	case step.Times > 0:
		return fmt.Sprintf("%s fail %d times.", words, step.Times)
	case step.Metric == scenarios.MetricFails:
		return words + " fail."
	case step.Metric == scenarios.MetricNone:
		return words + " answer without data."
	}
	return fmt.Sprintf("%s report %s.", words, step.Metric)
}
