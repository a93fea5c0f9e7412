//go:build e2e

package integration_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const exploredManifest = `
apiVersion: v1
kind: Secret
metadata: {name: cache}
stringData: {password: canary-of-explore}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: cache}
spec:
  secretTargetRef: [{parameter: password, name: cache, key: password}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  cooldownPeriod: 120
  triggers:
    - {type: redis, authenticationRef: {name: cache}, metadata: {address: "cache.shop.svc:6379", listName: jobs}}
    - {type: cpu, metadata: {type: Utilization, value: "70"}}
`

func TestExploreShrinksWhatBreaksAndRunReplaysIt(t *testing.T) {
	out := t.TempDir()
	pairs := []string{"--k8s", "1.30", "--keda", "2.12.1,2.20.2", "--backend", "process", "--source", "packages"}
	explore := kedaCompat(t, append([]string{"explore", "-", "--for", "1s", "--seed", "1", "--leave-out", "all", "--out", out}, pairs...)...)
	explore.Stdin = strings.NewReader(exploredManifest)
	output, err := explore.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NotContains(t, string(output), "works on no pair")
	assert.NotContains(t, string(output), string(verdict.ServerAbsent), "the user's server has a stand-in")

	dir := filepath.Join(out, "findings")
	all, err := scenarios.Load(dir)
	require.NoError(t, err)
	var names []string
	for _, scenario := range all {
		if text, err := os.ReadFile(filepath.Join(dir, scenario.Name+".yaml")); err == nil {
			names = append(names, scenario.Name)
			assert.NotContains(t, string(text), "canary-of-explore")
			assert.FileExists(t, filepath.Join(dir, scenario.Name+".md"))
		}
	}
	i := slices.IndexFunc(all, func(s *scenarios.Scenario) bool {
		subject, _ := s.SubjectReference()
		return strings.HasPrefix(s.Name, "stops-") && subject.Name == "web"
	})
	require.GreaterOrEqual(t, i, 0, "%s", output)
	assert.Contains(t, string(output), "the built-in scenario cpu-metadata-type already shows this")
	assert.Equal(t, []scenarios.Known{{Kubernetes: "1.30", KEDA: "2.20.2", Outcome: matrix.Error, Reason: scenarios.AnyOf{"reconcile-fails"}, Symptom: scenarios.AnyOf{"setting is DEPRECATED and is removed in"}}}, all[i].Known)
	subject := string(all[i].Steps[len(all[i].Steps)-1].Apply.JSON)
	assert.NotContains(t, subject, "authenticationRef")
	assert.NotContains(t, subject, "cooldownPeriod")

	replay := t.TempDir()
	output, err = kedaCompat(t, append([]string{"run", "--scenarios", dir, "--scenario", strings.Join(names, ","), "--out", replay}, pairs...)...).CombinedOutput()
	results, readErr := matrix.ReadResults(filepath.Join(replay, "results.json"))
	require.NoError(t, readErr, "%v: %s", err, output)
	for _, cell := range results.Cells {
		if scenario := all[slices.IndexFunc(all, func(s *scenarios.Scenario) bool { return s.Name == cell.Scenario })]; scenario.KnownOn(cell.Kubernetes, cell.KEDA) != nil {
			assert.Equal(t, matrix.VerdictKnownIssue, cell.Verdict, "%s on %s: %s", cell.Scenario, cell.KEDA, cell.Message)
		}
	}
}
