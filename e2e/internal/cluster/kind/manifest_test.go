package kind

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestUseImageChangesOnlyTheImageAndTheLogLevel(t *testing.T) {
	const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "keda-operator"},
		"spec": {"selector": {"matchLabels": {"app": "op"}}, "template": {"spec": {"containers": [
			{"name": "main", "image": %q, "imagePullPolicy": %q, "args": ["--flag"%s], "fromTheFuture": true}]}}}}`
	service := kube.MustParse(`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "keda-operator"}}`)
	manifest := []*kube.Object{service, kube.MustParse(deployment, "upstream:main", "Always", "")}

	found, err := useImage(manifest, artifact.Operator, "2.19.0", "loaded:1", matrix.Settings{})
	require.NoError(t, err)
	require.Equal(t, workload{selector: labels.Set{"app": "op"}, container: "main"}, found)
	require.Equal(t, kube.MustParse(deployment, "loaded:1", "Never", `, "--zap-log-level=2"`), manifest[1])

	_, err = useImage(manifest, artifact.Adapter, "2.19.0", "loaded:1", matrix.Settings{})
	require.ErrorContains(t, err, "no Deployment keda-metrics-apiserver")
}

func TestUseImageTurnsOnTheCheckOfKeys(t *testing.T) {
	const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "keda-operator"},
		"spec": {"selector": {"matchLabels": {"app": "op"}}, "template": {"spec": {"containers": [
			{"name": "main", "image": "loaded:1", "imagePullPolicy": "Never", "args": [%s], "env": [{"name": "OWN"}%s]}]}}}}`
	manifest := []*kube.Object{kube.MustParse(deployment, "", "")}

	_, err := useImage(manifest, artifact.Operator, "2.20.2+3f2a9c1", "loaded:1", matrix.Settings{})
	require.NoError(t, err)
	want := kube.MustParse(deployment, `"--zap-log-level=2"`, `, {"name": "KEDA_CHECK_UNEXPECTED_SCALERS_PARAMS", "value": "enabled"}`)
	require.Equal(t, want, manifest[0])
}

func TestOnlyTheOperatorGetsTheSettings(t *testing.T) {
	const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": %q},
		"spec": {"selector": {"matchLabels": {"app": "op"}}, "template": {"spec": {"containers": [
			{"name": "main", "image": "loaded:1", "imagePullPolicy": "Never", "args": [%s], "env": [{"name": "A", "value": %q}]}]}}}}`
	manifest := []*kube.Object{kube.MustParse(deployment, "keda-operator", "", "old"), kube.MustParse(deployment, "keda-metrics-apiserver", "", "old")}

	for _, component := range []artifact.Component{artifact.Operator, artifact.Adapter} {
		_, err := useImage(manifest, component, "2.19.0", "loaded:1", matrix.Settings{OperatorEnv: []string{"A=b=$(C)"}, OperatorFlags: []string{"--d=e"}})
		require.NoError(t, err)
	}
	require.Equal(t, kube.MustParse(deployment, "keda-operator", `"--zap-log-level=2", "--d=e"`, "b=$$(C)"), manifest[0])
	require.Equal(t, kube.MustParse(deployment, "keda-metrics-apiserver", "", "old"), manifest[1])
}

func TestOfTheMatrixsFlagsOnlyTheRateLimitGoesToAPod(t *testing.T) {
	release := matrix.KEDA{Programs: matrix.Programs{Operator: &matrix.Program{Flags: []string{"--cert-dir=${CERTS}", "--kube-api-qps=1000"}}}}
	settings := withoutRateLimit(matrix.Settings{OperatorFlags: []string{"--kube-api-qps=5"}}, release)
	require.Equal(t, []string{"--kube-api-qps=1000", "--kube-api-qps=5"}, settings.OperatorFlags)
}
