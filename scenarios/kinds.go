package scenarios

import "cmp"

// defaultAPIVersion knows the kinds that delete and expect may name without an apiVersion.
func defaultAPIVersion(kind string) (apiVersion string, common bool) {
	switch kind {
	case "ScaledObject", "ScaledJob", "TriggerAuthentication", "ClusterTriggerAuthentication":
		return "keda.sh/v1alpha1", true
	case "Deployment", "StatefulSet":
		return "apps/v1", true
	case "Job":
		return "batch/v1", true
	case "Secret", "ConfigMap", "Pod", "PersistentVolumeClaim":
		return "v1", true
	case "HorizontalPodAutoscaler":
		// Only the running cluster can say whether it serves v2 or v2beta2.
		return "", true
	}
	return "", false
}

// fillAPIVersions completes the steps that name a common kind without its apiVersion.
func (s *Scenario) fillAPIVersions() {
	fill := func(apiVersion *string, kind string) {
		usual, _ := defaultAPIVersion(kind)
		*apiVersion = cmp.Or(*apiVersion, usual)
	}
	for _, step := range s.Steps {
		switch {
		case step.Delete != nil:
			fill(&step.Delete.APIVersion, step.Delete.Kind)
		case step.Expect != nil:
			fill(&step.Expect.APIVersion, step.Expect.Kind)
		}
	}
}
