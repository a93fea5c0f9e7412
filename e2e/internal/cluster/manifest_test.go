package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
	assert.Equal(t, manifest[:1], ToInstall(manifest, matrix.KEDA{}))
	assert.Equal(t, manifest, ToInstall(manifest, matrix.KEDA{Programs: matrix.Programs{Webhooks: &matrix.Program{}}}))
}
