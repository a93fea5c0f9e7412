package cluster

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

// IsOfWebhooks reports whether an object of KEDA's manifest runs or registers its webhooks.
func IsOfWebhooks(object *kube.Object) bool {
	return strings.HasSuffix(object.GetKind(), "WebhookConfiguration") ||
		object.GetKind() == "Deployment" && object.GetName() == artifact.Webhooks.Deployment()
}

// ToInstall returns the objects of KEDA's manifest, less the webhooks' if the release is to run
// without them. Webhooks that are registered but absent would fail open, and make every cell inconclusive.
func ToInstall(manifest []*kube.Object, release matrix.KEDA, settings matrix.Settings) (kept []*kube.Object, err error) {
	for _, object := range manifest {
		if release.Programs.Webhooks == nil && IsOfWebhooks(object) {
			continue
		}
		if object.GetKind() == "ClusterRole" && object.GetName() == artifact.Operator.Deployment() && len(settings.ScalableResources) > 0 {
			object, err = withScalableResources(object, settings.ScalableResources)
			if err != nil {
				return nil, err
			}
		}
		kept = append(kept, object)
	}
	return kept, nil
}

// withScalableResources puts rules for some resources in place of the operator's rules for all, as KEDA's chart can.
func withScalableResources(object *kube.Object, resources []string) (*kube.Object, error) {
	var role rbacv1.ClusterRole
	if err := kube.Into(object, &role); err != nil {
		return nil, err
	}
	role.Rules = slices.DeleteFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.APIGroups, "*") })
	for _, name := range slices.Concat([]string{"apps/deployments", "apps/statefulsets"}, resources) {
		if group, resource, isResource := strings.Cut(name, "/"); isResource {
			role.Rules = append(role.Rules,
				rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{"get"}},
				rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource + "/scale"}, Verbs: []string{"get", "list", "patch", "update", "watch"}})
		}
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&role)
	return &kube.Object{Object: content}, err
}
