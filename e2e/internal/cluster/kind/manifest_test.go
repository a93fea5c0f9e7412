package kind

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

func TestUseImageChangesOnlyTheImageAndTheLogLevel(t *testing.T) {
	const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "keda-operator"},
		"spec": {"selector": {"matchLabels": {"app": "op"}}, "template": {"spec": {"containers": [
			{"name": "main", "image": %q, "imagePullPolicy": %q, "args": ["--flag"%s], "fromTheFuture": true}]}}}}`
	service := kube.MustParse(`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "keda-operator"}}`)
	manifest := []*kube.Object{service, kube.MustParse(deployment, "upstream:main", "Always", "")}

	found, err := useImage(manifest, artifact.Operator, "loaded:1")
	require.NoError(t, err)
	require.Equal(t, workload{selector: labels.Set{"app": "op"}, container: "main"}, found)
	require.Equal(t, kube.MustParse(deployment, "loaded:1", "Never", `, "--zap-log-level=2"`), manifest[1])

	_, err = useImage(manifest, artifact.Adapter, "loaded:1")
	require.ErrorContains(t, err, "no Deployment keda-metrics-apiserver")
}
