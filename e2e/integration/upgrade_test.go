//go:build e2e

package integration_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func rehearse(t *testing.T, file, from, to string, args ...string) (status int, output string) {
	t.Helper()
	out := t.TempDir()
	cmd := kedaCompat(t, append([]string{"upgrade", "testdata/check/" + file, "--from", from, "--to", to, "--source", "packages", "--out", out}, args...)...)
	text, _ := cmd.CombinedOutput()
	results, err := matrix.ReadResults(filepath.Join(out, "results.json"))
	require.NoError(t, err, "%s", text)
	assert.Equal(t, cmd.ProcessState.ExitCode(), verdict.ExitStatus(results), "the saved results must agree")
	return cmd.ProcessState.ExitCode(), string(text)
}

func TestUpgradeOfKubernetesTellsOldProblemsApart(t *testing.T) {
	status, output := rehearse(t, "upgrade.yaml", "1.24/2.12.1", "1.25/2.12.1", "--load", "none")
	require.Equal(t, 3, status, output)
	assert.Regexp(t, `step 1 +Kubernetes 1\.25\.\d+ +KEDA 2\.12\.1 +of 6: 2 work, 6 can be applied, 6 can be created`, output)
	assert.Regexp(t, `exist at the start\n  shop/looping .* loop\n(.*\n)*    fix: `, output)
	assert.Regexp(t, `Inconclusive\n  shop/serverless `, output)
	assert.Regexp(t, `Not read: .*\n  shop/sound .*\n.*trigger 1 \(memory\)`, output)
	assert.NotRegexp(t, `shop/sound .* at (the start|step)`, output)
}

func TestUpgradeOfKEDAMakesALoopIntoAnError(t *testing.T) {
	status, output := rehearse(t, "upgrade.yaml", "1.25/2.12.1", "1.25/2.20.2", "--load", "none")
	require.Equal(t, 1, status, output)
	assert.Regexp(t, `shop/worse .* at step 1 .*: no longer reconciles`, output)
	assert.Regexp(t, `shop/looping .* at step 1 .*: loop becomes created`, output)
	assert.Regexp(t, `shop/unpaused .* at step 1 .*: starts scaling`, output)
	// The API server refuses the operator's own patches too.
	assert.Regexp(t, `shop/capital .* at step 1 .*: no longer reconciles\n.*Unsupported value: "Accurate"`, output)
	assert.Regexp(t, `shop/capital .* at step 1 .*: can no longer be applied`, output)
	assert.Regexp(t, `Not read: .*\n  shop/sound .*\n.*trigger 1 \(memory\)`, output)
	assert.NotRegexp(t, `shop/sound .* at (the start|step)`, output)
}

// From 1.30 an update may keep a value that the schema refuses.
func TestUpgradeAsksWhetherAnObjectCanBeCreatedAfresh(t *testing.T) {
	status, output := rehearse(t, "upgrade.yaml", "1.30/2.12.1", "1.30/2.20.2", "--load", "none")
	require.Equal(t, 1, status, output)
	assert.Regexp(t, `shop/capital .* at step 1 .*: keeps working, but cannot be created again`, output)
}

func TestUpgradeSaysWhatBehavesDifferently(t *testing.T) {
	status, output := rehearse(t, "behaviour.yaml", "1.30/2.12.1", "1.30/2.20.2", "--load", "10,30")
	require.Equal(t, 1, status, output)
	assert.Regexp(t, `default/agents .* at step 1 .*: behaves differently.*\n.*load 30 → 20 Jobs instead of 30`, output)
	assert.Regexp(t, `default/job .* at step 1 .*: behaves differently: the step deletes its running Jobs`, output)
	assert.Regexp(t, `Fine: .*\n  default/same `, output)
}
