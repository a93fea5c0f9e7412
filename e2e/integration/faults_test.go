//go:build e2e

package integration_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	patience = 5 * time.Minute
	glance   = 50 * time.Millisecond
)

// liveRun is `keda-compat run` on 1.25/2.12.1, with temporary files of its own.
type liveRun struct {
	*testing.T
	cmd            *exec.Cmd
	out, tmp       string
	stdout, stderr bytes.Buffer
}

func startRun(t *testing.T, out string, args ...string) *liveRun {
	r := &liveRun{T: t, out: out, tmp: t.TempDir()}
	r.cmd = kedaCompat(t, append([]string{"run", "--k8s", "1.25", "--keda", "2.12.1", "--backend", "process", "--source", "packages", "--out", out}, args...)...)
	r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = append(os.Environ(), "TMPDIR="+r.tmp), &r.stdout, &r.stderr
	require.NoError(t, r.cmd.Start())
	t.Cleanup(func() { _ = r.cmd.Process.Kill() })
	return r
}

func (r *liveRun) wait() int {
	_ = r.cmd.Wait()
	return r.cmd.ProcessState.ExitCode()
}

func (r *liveRun) cells() map[string]matrix.Cell { return cellsByScenario(r.T, r.out) }

// awaitStuck returns the run's processes once the scenario "stuck" is under way.
func (r *liveRun) awaitStuck() []int {
	require.Eventually(r, func() bool {
		logs, _ := filepath.Glob(filepath.Join(r.tmp, "*", "keda-operator-0.log"))
		return slices.ContainsFunc(logs, func(log string) bool {
			text, _ := os.ReadFile(log)
			return bytes.Contains(text, []byte(`-stuck"`))
		})
	}, patience, glance)
	return descendantsOf(r.cmd.Process.Pid)
}

func (r *liveRun) assertNothingLeft(processes []int) {
	require.NotEmpty(r, processes)
	assert.Eventually(r, func() bool {
		files, err := os.ReadDir(r.tmp)
		return err == nil && len(files) == 0 && !slices.ContainsFunc(processes, func(pid int) bool { return programOf(pid) != "" })
	}, patience, glance, "a process or a temporary file outlived the run")
}

// ownScenarios writes scenarios whose ScaledObject is sound; each has further keys and steps.
func ownScenarios(t *testing.T, tails map[string]string) string {
	dir := t.TempDir()
	for name, tail := range tails {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".yaml"), fmt.Appendf(nil, `title: A cpu trigger
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        pollingInterval: 1
        triggers: [{type: cpu, metricType: Utilization, metadata: {value: "50"}}]
%s
`, tail), 0o600))
	}
	return dir
}

// quickThenStuck plays a scenario that ends at once, and then one that goes on for minutes.
// Both wait for scaling, so they run in the order of their names.
func quickThenStuck(t *testing.T) []string {
	const applyAndRest = `  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers: [{type: cron, metadata: {timezone: UTC, start: 0 0 1 1 *, end: 1 0 1 1 *, desiredReplicas: "1"}}]
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}
`
	return []string{"--serial", "--scenario", "quick,stuck", "--scenarios", ownScenarios(t, map[string]string{
		"quick": applyAndRest + "want: created",
		"stuck": strings.Repeat(applyAndRest, 100) + "want: created",
	})}
}

func TestSignalsKeepFinishedCells(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			run := startRun(t, t.TempDir(), quickThenStuck(t)...)
			processes := run.awaitStuck()
			require.NoError(t, run.cmd.Process.Signal(signal))
			assert.Equal(t, 3, run.wait())
			assert.Equal(t, matrix.Created, run.cells()["quick"].Outcome)
			assert.Equal(t, matrix.NotRun, run.cells()["stuck"].Outcome)
			run.assertNothingLeft(processes)
		})
	}
}

func TestNoChildOutlivesSIGKILL(t *testing.T) {
	run := startRun(t, t.TempDir(), quickThenStuck(t)...)
	processes := run.awaitStuck()
	require.NoError(t, run.cmd.Process.Kill())
	run.wait()
	run.assertNothingLeft(processes)
}

func TestADeadControlPlaneIsNoFinding(t *testing.T) {
	for _, program := range []string{"etcd", "kube-apiserver"} {
		t.Run(program, func(t *testing.T) {
			run := startRun(t, t.TempDir(), quickThenStuck(t)...)
			processes := run.awaitStuck()
			victim := slices.IndexFunc(processes, func(pid int) bool { return filepath.Base(programOf(pid)) == program })
			require.NoError(t, syscall.Kill(processes[victim], syscall.SIGKILL))
			assert.Equal(t, 3, run.wait())
			cell := run.cells()["stuck"]
			assert.Equal(t, matrix.Inconclusive, cell.Outcome)
			assert.Regexp(t, program+` died \(signal: killed\); its last lines:\n.+`, cell.Message)
			run.assertNothingLeft(processes)
		})
	}
}

func TestWrongWantFailsAndResumeRerunsOnlyWhatChanged(t *testing.T) {
	out := t.TempDir()
	tails := map[string]string{
		"own-hopeful": "want: loop",
		"own-edited":  "want: created",
		"own-unmet":   "  - expect: {kind: HorizontalPodAutoscaler, name: keda-hpa-app, fields: {spec.minReplicas: 4}}\nwant: wrong",
	}
	first := startRun(t, out, "--scenario", "own-*", "--scenarios", ownScenarios(t, tails))
	require.Equal(t, 1, first.wait(), first.stderr.String())
	assert.Regexp(t, `own-hopeful .*\n +expected +loop, but saw created`, first.stdout.String())
	assert.Contains(t, first.stdout.String(), filepath.Join(out, "logs", "1.25.3-2.12.1"))
	before := first.cells()
	assert.Equal(t, "in HorizontalPodAutoscaler keda-hpa-app, spec.minReplicas is 1, not 4", before["own-unmet"].Message)

	tails["own-hopeful"] = "want: created"
	tails["own-edited"] = "  - delete: {kind: ScaledObject, name: app}\nwant: deleted"
	second := startRun(t, out, "--resume", "--scenario", "own-*", "--scenarios", ownScenarios(t, tails))
	require.Equal(t, 0, second.wait(), second.stdout.String())
	after := second.cells()
	assert.Equal(t, before["own-hopeful"].Time, after["own-hopeful"].Time)
	assert.Equal(t, matrix.VerdictOK, after["own-hopeful"].Verdict)
	assert.Equal(t, matrix.Deleted, after["own-edited"].Outcome)
}
