package artifact

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestEveryKubernetesRunsItsOwnControllerManager(t *testing.T) {
	versions, err := matrix.Load("")
	require.NoError(t, err)
	for _, kubernetes := range versions.Kubernetes {
		assert.Empty(t, kubernetes.ControllerManager, kubernetes.Minor)
		assert.NotContains(t, Substitutes(kubernetes.Packages), kubernetesModulePath, kubernetes.Minor)
	}
}

func TestTheRestoredFieldNeedsItsStruct(t *testing.T) {
	path := filepath.Join(t.TempDir(), "types.go")
	require.NoError(t, os.WriteFile(path, []byte("type Other struct {\n}\n"), 0o644))
	require.ErrorContains(t, restoreTaintManagerField(path), "NodeLifecycleControllerConfiguration")

	require.NoError(t, os.WriteFile(path, []byte("type NodeLifecycleControllerConfiguration struct {\n}\n"), 0o644))
	require.NoError(t, restoreTaintManagerField(path))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "type NodeLifecycleControllerConfiguration struct {\n\tEnableTaintManager *bool\n}\n", string(text))
}
