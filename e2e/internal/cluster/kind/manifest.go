package kind

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

// workload tells how to find a component's pods and its container in them.
type workload struct {
	selector  labels.Set
	container string
}

// useImage makes a component's Deployment run a loaded image with cluster.LogArgs and the check of
// trigger keys, and changes nothing else.
func useImage(manifest []*kube.Object, component artifact.Component, keda matrix.Version, reference string) (workload, error) {
	at := slices.IndexFunc(manifest, func(object *kube.Object) bool {
		return object.GetKind() == "Deployment" && object.GetName() == component.Deployment()
	})
	if at < 0 {
		return workload{}, fmt.Errorf("KEDA's manifest has no Deployment %s", component.Deployment())
	}
	deployment := manifest[at].Object
	selector, _, err := unstructured.NestedStringMap(deployment, "spec", "selector", "matchLabels")
	if err != nil {
		return workload{}, err
	}
	field, _, err := unstructured.NestedFieldNoCopy(deployment, "spec", "template", "spec", "containers")
	if err != nil {
		return workload{}, err
	}
	// Edited in place, since a typed copy would drop the fields that it does not know.
	if containers, _ := field.([]any); len(containers) == 1 && len(selector) > 0 {
		if container, ok := containers[0].(map[string]any); ok {
			container["image"], container["imagePullPolicy"] = reference, string(corev1.PullNever)
			for _, arg := range cluster.LogArgs(component) {
				args, _ := container["args"].([]any)
				container["args"] = append(args, arg)
			}
			if cluster.ChecksKeys(component, keda) {
				env, _ := container["env"].([]any)
				container["env"] = append(env, map[string]any{"name": cluster.KeyCheckVariable, "value": cluster.KeyCheckValue})
			}
			return workload{selector: selector, container: fmt.Sprint(container["name"])}, nil
		}
	}
	return workload{}, fmt.Errorf("the Deployment %s in KEDA's manifest must have one container, and matchLabels", component.Deployment())
}
