package cluster

import (
	"strings"

	"github.com/samber/lo"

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
func ToInstall(manifest []*kube.Object, release matrix.KEDA) []*kube.Object {
	if release.Programs.Webhooks != nil {
		return manifest
	}
	return lo.Filter(manifest, func(object *kube.Object, _ int) bool { return !IsOfWebhooks(object) })
}
