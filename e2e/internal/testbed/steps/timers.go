package steps

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// ShortenTimers edits a ScaledObject or ScaledJob so that nothing in it waits.
func ShortenTimers(object *kube.Object) {
	// Polls cost much, and only matter where they can scale.
	if pollsScale(readScalable(object)) {
		_ = unstructured.SetNestedField(object.Object, int64(1), "spec", "pollingInterval")
	}
	if object.GetKind() == "ScaledObject" {
		shortenScaledObject(object)
	}
}

// shortenScaledObject ignores errors: the API server has admitted the object, so these paths are objects.
func shortenScaledObject(object *kube.Object) {
	_ = unstructured.SetNestedField(object.Object, int64(0), "spec", "cooldownPeriod")
	unstructured.RemoveNestedField(object.Object, "spec", "initialCooldownPeriod")
	for _, direction := range []string{"scaleUp", "scaleDown"} {
		rules := []string{"spec", "advanced", "horizontalPodAutoscalerConfig", "behavior", direction}
		unlimited := []any{map[string]any{"type": "Pods", "value": int64(1_000_000), "periodSeconds": int64(1)}}
		_ = unstructured.SetNestedField(object.Object, int64(0), append(rules, "stabilizationWindowSeconds")...)
		_ = unstructured.SetNestedField(object.Object, unlimited, append(rules, "policies")...)
	}
}
