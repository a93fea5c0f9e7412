//go:build e2e

package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func rehearse(t *testing.T, from, to string) (status int, output string) {
	t.Helper()
	out := t.TempDir()
	cmd := kedaCompat(t, "upgrade", "testdata/check/upgrade.yaml", "--from", from, "--to", to, "--source", "packages", "--out", out)
	text, _ := cmd.CombinedOutput()
	results, err := matrix.ReadResults(filepath.Join(out, "results.json"))
	require.NoError(t, err, "%s", text)
	assert.Equal(t, cmd.ProcessState.ExitCode(), results.ExitCode(), "the saved results must agree")
	return cmd.ProcessState.ExitCode(), string(text)
}

func TestUpgradeOfKubernetesTellsOldProblemsApart(t *testing.T) {
	status, output := rehearse(t, "1.24/2.12.1", "1.25/2.12.1")
	require.Equal(t, 3, status, output)
	assert.Regexp(t, `step 1 +Kubernetes 1\.25\.\d+ +KEDA 2\.12\.1 +of 6: 2 work, 6 can be applied, 6 can be created`, output)
	assert.Regexp(t, `exist at the start\n  shop/looping .* loop\n(.*\n)*    fix: `, output)
	assert.Regexp(t, `Inconclusive\n  shop/serverless `, output)
	assert.Regexp(t, `Fine: .*\n  shop/sound `, output)
}

func TestUpgradeOfKEDAMakesALoopIntoAnError(t *testing.T) {
	status, output := rehearse(t, "1.25/2.12.1", "1.25/2.20.2")
	require.Equal(t, 1, status, output)
	assert.Regexp(t, `shop/worse .* at step 1 .*: no longer reconciles`, output)
	assert.Regexp(t, `shop/looping .* at step 1 .*: loop becomes created`, output)
	assert.Regexp(t, `shop/unpaused .* at step 1 .*: starts scaling`, output)
	assert.Regexp(t, `shop/capital .* at step 1 .*: keeps working, but can no longer be edited`, output)
	assert.Regexp(t, `Fine: .*\n  shop/sound .*\n\n`, output)
}

// From 1.30 an update may keep a value that the schema refuses.
func TestUpgradeAsksWhetherAnObjectCanBeCreatedAfresh(t *testing.T) {
	status, output := rehearse(t, "1.30/2.12.1", "1.30/2.20.2")
	require.Equal(t, 1, status, output)
	assert.Regexp(t, `shop/capital .* at step 1 .*: keeps working, but cannot be created again`, output)
}
