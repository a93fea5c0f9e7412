//go:build e2e && linux

package integration_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestCheckARepository(t *testing.T) {
	helm := newServerRoom(t).install("kubernetes-helm=3.19.0")
	t.Setenv("PATH", filepath.Join(helm, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	values := filepath.Join(t.TempDir(), "values.yaml")
	require.NoError(t, os.WriteFile(values, []byte("maxReplicas: 7\n"), 0o644))

	const repository = "../../examples/gitops"
	run := runOnCheckPair(t, "", "check", repository, "--values", values, "--load", "none")
	require.Equal(t, 0, run.status, run.output)
	require.Len(t, run.cells, 3, run.output)
	type bounds struct{ MinReplicas, MaxReplicas int }
	for name, want := range map[string]bounds{
		"default/mailer": {1, 7},
		"shop/orders (" + repository + "/apps/production)": {2, 40},
		"shop/orders (" + repository + "/apps/staging)":    {1, 5},
	} {
		assert.Equal(t, matrix.Created, run.cells[name].Outcome, name)
		var got bounds
		require.NoError(t, json.Unmarshal(run.cells[name].Evidence.HPA, &got), name)
		assert.Equal(t, want, got, name)
	}
	assert.Contains(t, run.output, "these flags match them: --operator-env KEDA_HTTP_DEFAULT_TIMEOUT=10000")
}

// The two environments differ only in a ClusterTriggerAuthentication, of which a cluster holds one.
func TestUpgradeOfTwoEnvironments(t *testing.T) {
	status, output := rehearse(t, "environments", "1.30/2.12.1", "1.30/2.20.2", "--via", "none", "--load", "none")
	require.NotZero(t, status, output)
	assert.Regexp(t, `exist at the start\n  shop/web \(\S+/broken/web.yaml\) `, output)
	assert.Regexp(t, `Fine: .*\n  shop/web \(\S+/sound/web.yaml\) `, output)
	assert.Regexp(t, `Inconclusive\n  shop/later .*\n +not-run: not tried: there is no value for \$\{MAX\}`, output)
	assert.Regexp(t, `warning: FlowSchema keda .* use flowcontrol.apiserver.k8s.io/v1\n`, output)
}
