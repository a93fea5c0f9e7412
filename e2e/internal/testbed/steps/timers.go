package steps

import "github.com/keda-compat/keda-compat/internal/keda"

// unlimitedPolicies let an HPA go all the way in one pass.
const unlimitedPolicies = `[{"type": "Pods", "value": 1000000, "periodSeconds": 1}]`

// ShortenTimers edits a ScaledObject or ScaledJob so that nothing in it waits.
func ShortenTimers(subject *keda.Document) {
	object := keda.ReadScalable(subject.JSON())
	// Polls cost much, and only matter where they can scale.
	if pollsScale(object) {
		subject.Set(keda.PathOf("spec.pollingInterval"), "1")
	}
	if object.Kind != keda.ScaledObject {
		return
	}
	subject.Set(keda.PathOf("spec.cooldownPeriod"), "0")
	subject.Set(keda.PathOf("spec.initialCooldownPeriod"), keda.Absent)
	behavior := keda.PathOf("spec.advanced.horizontalPodAutoscalerConfig.behavior")
	for _, direction := range []string{"scaleUp", "scaleDown"} {
		subject.Set(behavior.With(direction, "stabilizationWindowSeconds"), "0")
		subject.Set(behavior.With(direction, "policies"), unlimitedPolicies)
	}
}

// UnblockPods edits a workload so that its controller makes all of its pods at once.
func UnblockPods(kind string, workload *keda.Document) {
	switch kind {
	case "Deployment":
		// A Deployment that is paused from the start never gets a ReplicaSet. The user's has one.
		workload.Set(keda.PathOf("spec.paused"), keda.Absent)
	case "StatefulSet":
		workload.Set(keda.PathOf("spec.podManagementPolicy"), keda.ValueOf("Parallel"))
	}
}
