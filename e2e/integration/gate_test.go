//go:build e2e

package integration_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// The webhook refuses the first object. The second needs a Secret outside KEDA's namespace, and the
// third is broken whatever the settings.
const dependsOnSettings = `
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: bare}
  spec:
    selector: {matchLabels: {app: bare}}
    template: {metadata: {labels: {app: bare}}, spec: {containers: [{name: app, image: app}]}}
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {name: no-requests}
  spec: {scaleTargetRef: {name: bare}, minReplicaCount: 1, triggers: [{type: cpu, metricType: Utilization, metadata: {value: "50"}}]}
- {apiVersion: v1, kind: Secret, metadata: {name: redis}, stringData: {address: "redis.db:6379"}}
- apiVersion: keda.sh/v1alpha1
  kind: TriggerAuthentication
  metadata: {name: redis}
  spec: {secretTargetRef: [{parameter: address, name: redis, key: address}]}
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {name: secret}
  spec: {scaleTargetRef: {name: secret}, triggers: [{type: redis, metadata: {listName: jobs}, authenticationRef: {name: redis}}]}
- apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {name: typo}
  spec: {scaleTargetRef: {name: typo}, triggers: [{type: rediss, metadata: {listName: jobs}}]}
`

func TestSettingsChangeOutcomesAndABaselineFailsOnlyTheNewOne(t *testing.T) {
	released := runOnCheckPair(t, dependsOnSettings, "check", "-", "--load", "none")
	released.assertOutcomes(t, map[string]matrix.Outcome{"default/no-requests": matrix.Rejected, "default/secret": matrix.Created, "default/typo": matrix.Error})

	own := runOnCheckPair(t, dependsOnSettings, "check", "-", "--load", "none", "--baseline", released.out,
		"--no-webhooks", "--operator-env", "KEDA_RESTRICT_SECRET_ACCESS=true")
	own.assertOutcomes(t, map[string]matrix.Outcome{"default/no-requests": matrix.Created, "default/secret": matrix.Error, "default/typo": matrix.Error})
	assert.Equal(t, 1, own.status)
	assert.Equal(t, matrix.VerdictUnexpected, own.cells["default/secret"].Verdict)
	assert.True(t, own.cells["default/typo"].Accepted)
	assert.Equal(t, &matrix.Settings{NoWebhooks: true, OperatorEnv: []string{"KEDA_RESTRICT_SECRET_ACCESS=true"}}, own.cells["default/typo"].Settings)
	assert.NotContains(t, own.cells["default/typo"].Components, "keda-webhooks")
}

func TestAFlagThatTheOperatorLacksIsNamedAndNoFinding(t *testing.T) {
	run := runOnCheckPair(t, "", "run", "--scenario", "cpu-twice", "--operator-flag=--no-such-flag=1")
	assert.Equal(t, 3, run.status)
	assert.Contains(t, run.cells["cpu-twice"].Message, "unknown flag: --no-such-flag")
}

func TestNeitherASecondRunNorCtrlCCostsEarlierResults(t *testing.T) {
	out := t.TempDir()
	earlier := &matrix.Results{Cells: []matrix.Cell{{Scenario: "earlier", Kubernetes: "1.25.3", KEDA: "2.12.1", Outcome: matrix.Created, Verdict: matrix.VerdictOK}}}
	require.NoError(t, earlier.Write(filepath.Join(out, "results.json")))
	first := startRun(t, out, quickThenStuck(t)...)
	first.awaitStuck()

	second := startRun(t, out, "--scenario", "cpu-twice")
	assert.Equal(t, 2, second.wait())
	assert.Contains(t, second.stderr.String(), "another run is writing to")

	require.NoError(t, first.cmd.Process.Signal(syscall.SIGINT))
	assert.Equal(t, 3, first.wait())
	assert.Contains(t, first.cells(), "earlier")

	resumed := startRun(t, out, append(quickThenStuck(t)[3:], "--resume", "--scenario", "quick")...)
	require.Zero(t, resumed.wait(), resumed.stderr.String())
	assert.Contains(t, resumed.stderr.String(), "1 finished cells are kept")
	_, err := os.Stat(filepath.Join(out, resumed.cells()["quick"].Logs, "keda-operator.log"))
	require.NoError(t, err)
	assert.NoDirExists(t, filepath.Join(out, "results.unfinished"))
}
