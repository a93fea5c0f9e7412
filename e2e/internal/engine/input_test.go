package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestOneFindingThatCannotBeSavedStopsNoOther(t *testing.T) {
	const text = `[{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: "$${odd}"}}, {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}}]`
	dir := t.TempDir()
	input, err := ReadInput(Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(text), SaveScenario: dir})
	require.NoError(t, err)
	var cells []matrix.Cell
	for _, subject := range input.Subjects() {
		cells = append(cells, matrix.Cell{Scenario: subject.Scenario.Name, Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: matrix.Rejected, Reason: string(verdict.RefusedBySchema)})
	}
	assert.ErrorContains(t, new(Engine).saveScenarios(input, cells), "saving default/${odd}")
	_, err = os.Stat(filepath.Join(dir, "default-web.yaml"))
	assert.NoError(t, err)
}

func TestTheFlagsThatMatchTheUsersKEDA(t *testing.T) {
	const operator = `
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: keda-operator}, spec: {template: {spec: {containers: [{image: kedacore/keda,
  args: [--leader-elect, --zap-log-level=info, --cert-dir=/certs, "--kube-api-qps=5 0"], env: [{name: KEDA_API_TOKEN, value: hunter2}, {name: KEDA_RESTRICT_SECRET_ACCESS, value: "true"}]}]}}}}`
	input, err := ReadInput(Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(unplayedInput + operator)})
	require.NoError(t, err)
	advice := func(given matrix.Settings) string {
		var said strings.Builder
		(&Engine{Options: Options{Progress: &said}, settings: given}).adviseSettings(input.Installations)
		return said.String()
	}
	const want = "notice: stdin:6 installs KEDA with other settings; these flags match them: " +
		"--no-webhooks --operator-env KEDA_RESTRICT_SECRET_ACCESS=true '--operator-flag=--kube-api-qps=5 0'\n"
	given := matrix.Settings{OperatorEnv: []string{"A=b", "KEDA_RESTRICT_SECRET_ACCESS=true"}, OperatorFlags: []string{"--kube-api-qps=5 0"}}
	assert.Equal(t, want, advice(matrix.Settings{}))
	assert.Equal(t, want, advice(given))
	given.NoWebhooks = true
	assert.Empty(t, advice(given))
}
