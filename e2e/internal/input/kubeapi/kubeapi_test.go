package kubeapi

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestServed(t *testing.T) {
	for name, minors := range map[string]struct{ served, notServed matrix.Version }{
		"policy/v1/PodDisruptionBudget":                   {"1.21", "1.20"},
		"policy/v1beta1/PodDisruptionBudget":              {"1.24", "1.25"},
		"policy/v1beta1/PodSecurityPolicy":                {"1.24", "1.25"},
		"autoscaling/v2":                                  {"1.23", "1.22"},
		"autoscaling/v2beta2/HorizontalPodAutoscaler":     {"1.25", "1.26"},
		"flowcontrol.apiserver.k8s.io/v1beta3/FlowSchema": {"1.26", "1.32"},
	} {
		assert.Contains(t, Served(minors.served), name)
		assert.NotContains(t, Served(minors.notServed), name)
	}
	assert.Subset(t, Served("1.20"), []string{"v1/Secret", "apps/v1/Deployment", "networking.k8s.io/v1/Ingress"})
	assert.NotContains(t, Served("1.28"), "admissionregistration.k8s.io/v1beta1/ValidatingAdmissionPolicy", "a new beta API is off")
}
