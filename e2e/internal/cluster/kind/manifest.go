package kind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

// workload tells how to find a component's pods and its container in them.
type workload struct {
	selector  labels.Set
	container string
}

// useImage makes a component's Deployment run a loaded image with cluster.LogArgs, the check of
// trigger keys and the user's settings, and changes nothing else.
func useImage(manifest []*kube.Object, component artifact.Component, keda matrix.Version, reference string, settings matrix.Settings) (workload, error) {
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
	// The container is edited in place, since a typed copy would drop the fields that it does not know.
	containers, _ := field.([]any)
	container, isObject := lo.FirstOrEmpty(containers).(map[string]any)
	if len(containers) != 1 || !isObject || len(selector) == 0 {
		return workload{}, fmt.Errorf("the Deployment %s in KEDA's manifest must have one container, and matchLabels", component.Deployment())
	}
	container["image"] = reference
	container["imagePullPolicy"] = string(corev1.PullNever)
	configure(container, cluster.LogArgs(component), nil)
	if cluster.ChecksKeys(component, keda) {
		configure(container, nil, []string{cluster.KeyCheckVariable + "=" + cluster.KeyCheckValue})
	}
	if component == artifact.Operator {
		configure(container, settings.OperatorFlags, settings.OperatorEnv)
	}
	return workload{selector: selector, container: fmt.Sprint(container["name"])}, nil
}

// withoutRateLimit puts the matrix's flags for the operator's client before the user's. Throttled by
// many objects, a read for the HPA takes seconds, and KEDA often ends it after the first trigger.
func withoutRateLimit(settings matrix.Settings, release matrix.KEDA) matrix.Settings {
	settings.OperatorFlags = append(release.Programs.Operator.RateLimitFlags(), settings.OperatorFlags...)
	return settings
}

// configure adds flags to a container, and sets its variables.
func configure(container map[string]any, flags, variables []string) {
	// The kubelet would expand $(NAME), which the process backend does not.
	literal := strings.NewReplacer("$", "$$").Replace
	for _, flag := range flags {
		args, _ := container["args"].([]any)
		container["args"] = append(args, literal(flag))
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		env, _ := container["env"].([]any)
		env = slices.DeleteFunc(env, func(item any) bool {
			earlier, _ := item.(map[string]any)
			return earlier["name"] == name
		})
		container["env"] = append(env, map[string]any{"name": name, "value": literal(value)})
	}
}
