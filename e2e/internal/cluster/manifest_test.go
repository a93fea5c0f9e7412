package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestAReleaseWithoutWebhooksRegistersNone(t *testing.T) {
	const object = `{"apiVersion": "v1", "kind": %q, "metadata": {"name": %q}}`
	manifest := []*kube.Object{
		kube.MustParse(object, "Deployment", "keda-operator"),
		kube.MustParse(object, "Deployment", "keda-admission"),
		kube.MustParse(object, "ValidatingWebhookConfiguration", "keda-admission"),
	}
	without, err := ToInstall(manifest, matrix.KEDA{}, matrix.Settings{})
	require.NoError(t, err)
	assert.Equal(t, manifest[:1], without)
	with, err := ToInstall(manifest, matrix.KEDA{Programs: matrix.Programs{Webhooks: &matrix.Program{}}}, matrix.Settings{})
	require.NoError(t, err)
	assert.Equal(t, manifest, with)
}

func TestTheOperatorsRoleCoversOnlyTheScalableResources(t *testing.T) {
	manifest := []*kube.Object{kube.MustParse(`{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "keda-operator"},
		"rules": [{"apiGroups": [""], "resources": ["pods"]}, {"apiGroups": ["*"], "resources": ["*/scale"]}]}`)}
	resourcesWith := func(scalable ...string) (resources []string) {
		installed, err := ToInstall(manifest, matrix.KEDA{}, matrix.Settings{ScalableResources: scalable})
		require.NoError(t, err)
		var role rbacv1.ClusterRole
		require.NoError(t, kube.Into(installed[0], &role))
		for _, rule := range role.Rules {
			resources = append(resources, rule.Resources...)
		}
		return resources
	}
	builtIn := []string{"pods", "deployments", "deployments/scale", "statefulsets", "statefulsets/scale"}
	assert.Equal(t, builtIn, resourcesWith(matrix.NoScalableResources))
	assert.Equal(t, append(builtIn, "rollouts", "rollouts/scale"), resourcesWith("argoproj.io/rollouts"))
	assert.Equal(t, []string{"pods", "*/scale"}, resourcesWith())
}
