package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// nightlyCalls runs a step of the nightly script with a stub for the tool, and returns the command
// lines that the stub got. The stub exits with KIND_STATUS or PROCESS_STATUS when it runs that backend.
func nightlyCalls(t *testing.T, out, step string, env ...string) ([]string, error) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "tool"), `#!/bin/sh
echo "$*" >>"${0%/*}/calls"
case $* in
*--backend=kind*) exit "${KIND_STATUS:-0}" ;;
*--backend=process*) exit "${PROCESS_STATUS:-0}" ;;
esac
`)
	cmd := exec.Command("../../scripts/nightly.sh", strings.Fields(step)...)
	cmd.Env = append(env, "PATH="+os.Getenv("PATH"), "KEDA_COMPAT_BINARY="+dir+"/tool", "OUT="+out)
	err := cmd.Run()
	return linesOf(t, dir, "calls"), err
}

func TestTheNightRunsTwoReleasesOnKindAndAllOnTheProcessBackend(t *testing.T) {
	const (
		onKind    = "run --k8s=1.26 --keda=default,newest --scenario=* --backend=kind --source=release --out=out/jobs/1.26"
		onProcess = "run --k8s=1.26 --keda=all --scenario=* --backend=process --source=release --out=out/jobs/1.26-process"
	)
	for env, want := range map[string][]string{
		"":                          {onKind, onProcess},
		"BACKEND=kind":              {onKind},
		"BACKEND=process KEDA=":     {onProcess},
		"BACKEND=process KEDA=2.12": {strings.Replace(onProcess, "--keda=all", "--keda=2.12", 1)},
	} {
		calls, err := nightlyCalls(t, "out", "run 1.26", strings.Fields(env)...)
		require.NoError(t, err, env)
		assert.Equal(t, want, calls, env)
	}
}

func TestABackendThatFailsFailsTheStepAndStopsNoOther(t *testing.T) {
	for env, want := range map[string]string{"KIND_STATUS=1": "exit status 1", "PROCESS_STATUS=3": "exit status 3"} {
		calls, err := nightlyCalls(t, "out", "run 1.26", env)
		assert.EqualError(t, err, want, env)
		assert.Len(t, calls, 2, env)
	}
}

// nightCells holds each thing that a job can say of a scenario.
var nightCells = map[string]matrix.Cell{
	"created":      {Outcome: matrix.Created, Verdict: matrix.VerdictOK, Reason: string(verdict.HPACreated)},
	"loop":         {Outcome: matrix.Loop, Verdict: matrix.VerdictUnexpected, Reason: string(verdict.HPARewritten), Expected: matrix.Created},
	"no-stand-ins": {Outcome: matrix.NotRun, Verdict: matrix.VerdictOK, Reason: string(verdict.NeedsStandIns)},
	"no-download":  {Outcome: matrix.NotRun, Verdict: matrix.VerdictInconclusive, Message: "the download failed"},
	"no-cluster":   {Outcome: matrix.Inconclusive, Verdict: matrix.VerdictInconclusive, Reason: string(verdict.ClusterFault), Message: "the node did not start"},
}

// writeJob leaves the results of a job on one pair, unless that job is "dead".
func writeJob(t *testing.T, out, backend, said string) {
	if said == "dead" {
		return
	}
	cell := nightCells[said]
	cell.Scenario = "cpu-twice"
	cell.Kubernetes = "1.26.15"
	cell.KEDA = "2.12.1"
	cell.Backend = backend
	results := &matrix.Results{Cells: []matrix.Cell{cell}}
	require.NoError(t, results.Write(resultsIn(filepath.Join(out, "jobs", backend))))
}

// judgeNight gives the real tool the command lines of the steps report and judge, and returns the last exit status.
func judgeNight(t *testing.T, out string, env ...string) int {
	env = append(env, "K8S=1.26", "SCENARIO=cpu-twice")
	reportCalls, err := nightlyCalls(t, out, "report", env...)
	require.NoError(t, err)
	judgeCalls, err := nightlyCalls(t, out, "judge", env...)
	require.NoError(t, err)
	for _, line := range reportCalls {
		status, _, stderr := call(t, line)
		require.Zero(t, status, stderr)
	}
	status, _, _ := call(t, judgeCalls[0])
	return status
}

func TestNeitherBackendHidesTheOtherInTheNightlyReport(t *testing.T) {
	const works = "Works on Kubernetes 1.26 with KEDA 2.12.1."
	for _, c := range []struct {
		kind, process string
		status        int
		cells, says   string
	}{
		{"created", "created", 0, "kind created, process created", works},
		{"no-stand-ins", "created", 0, "process created", works},
		{"loop", "created", 1, "kind loop, process created", "Has differing results on 1 pair."},
		{"created", "loop", 1, "kind created, process loop", "Has differing results on 1 pair."},
		{"dead", "created", 3, "kind not-run, process created", works},
		{"no-download", "created", 3, "kind not-run, process created", "the download failed"},
		{"no-cluster", "created", 3, "kind inconclusive, process created", works},
		{"created", "dead", 3, "process not-run, kind created", works},
		{"no-stand-ins", "dead", 3, "process not-run, kind not-run", "its job may have died"},
		{"created", "no-stand-ins", 3, "kind created, process not-run", works},
		{"dead", "dead", 3, "kind not-run, process not-run", "its job may have died"},
	} {
		t.Run(c.kind+"_"+c.process, func(t *testing.T) {
			out := t.TempDir()
			writeJob(t, out, "kind", c.kind)
			writeJob(t, out, "process", c.process)
			assert.Equal(t, c.status, judgeNight(t, out, "KEDA=2.12.1"))

			published, err := matrix.ReadResults(resultsIn(filepath.Join(out, "site")))
			require.NoError(t, err)
			var cells []string
			for _, cell := range published.Cells {
				cells = append(cells, fmt.Sprint(cell.Backend, " ", cell.Outcome))
			}
			assert.Equal(t, c.cells, strings.Join(cells, ", "))
			assert.Contains(t, strings.Join(linesOf(t, out, "site/report.md"), "\n"), c.says)
		})
	}
}

func TestANightExpectsOnlyWhatItWasToRun(t *testing.T) {
	for env, want := range map[string]int{
		"BACKEND=process KEDA=2.12.1": 0,
		"BACKEND=auto KEDA=2.12.1":    0,
		"BACKEND=kind KEDA=2.12.1":    3,
		"BACKEND=process":             3,
	} {
		t.Run(strings.ReplaceAll(env, " ", "_"), func(t *testing.T) {
			out := t.TempDir()
			writeJob(t, out, "process", "created")
			assert.Equal(t, want, judgeNight(t, out, strings.Fields(env)...))
		})
	}
}

// The report expects both backends, so the workflow must run both, wait for them, and download what they upload.
func TestTheWorkflowHandsEachBackendToTheReport(t *testing.T) {
	text, err := os.ReadFile("../../.github/workflows/nightly.yml")
	require.NoError(t, err)
	var workflow struct {
		Jobs map[string]struct {
			Needs           any
			ContinueOnError bool `json:"continue-on-error"`
			Steps           []struct {
				Env  struct{ Backend string }
				With struct{ Name, Path string }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(text, &workflow))

	uploads := map[string]string{}
	for name, job := range workflow.Jobs {
		backend := ""
		for _, step := range job.Steps {
			if step.Env.Backend != "" {
				backend = step.Env.Backend
				assert.Contains(t, workflow.Jobs["report"].Needs, name)
				assert.False(t, job.ContinueOnError, name)
			}
			if strings.HasPrefix(step.With.Name, "results-") {
				uploads[backend] = step.With.Name + " from " + step.With.Path
			}
		}
	}
	assert.Equal(t, map[string]string{
		"kind":    "results-${{ matrix.k8s }} from ${{ env.OUT }}/jobs/${{ matrix.k8s }}",
		"process": "results-${{ matrix.k8s }}-process from ${{ env.OUT }}/jobs/${{ matrix.k8s }}-process/results.json",
	}, uploads)
}
