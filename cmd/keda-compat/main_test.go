package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestMain(m *testing.M) {
	e2e.Supervise()
	os.Exit(m.Run())
}

// call runs a command line on a machine with an empty cache and no tools, so nothing can start.
func call(t *testing.T, line string) (status int, stdout, stderr string) {
	return callWithPath(t, t.TempDir(), line)
}

// unrunnable gets as far as fetching on any system, and no further: no node image is pinned for that patch.
const unrunnable = "run --k8s 1.26.1 --backend kind --source release "

// idleEngine returns a PATH whose docker answers, and does nothing.
func idleEngine(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "docker"), []byte("#!/bin/sh\n"), 0o700))
	return dir
}

func needsProcessesOnTheHost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux runs the process backend without a container engine")
	}
}

func callWithPath(t *testing.T, path, line string) (status int, stdout, stderr string) {
	t.Setenv("KEDA_COMPAT_CACHE", t.TempDir())
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
	t.Setenv("PATH", path)
	var out, errOut strings.Builder
	status = execute(t.Context(), strings.Fields(line), strings.NewReader(""), &out, &errOut)
	return status, out.String(), errOut.String()
}

func TestBadInputExits2BeforeAnythingStarts(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("own", 0o700))
	require.NoError(t, os.WriteFile("own/typo.yaml", []byte("title: A typo\nwant: created\nstep: []\n"), 0o600))
	for line, want := range map[string]string{
		"rnu":                                          "unknown command",
		"run --k8 1.26":                                "unknown flag",
		"run --k8s 1.3":                                "choose from 1.20, 1.21",
		"run --keda 3.0":                               "choose from 2.4.0",
		"run --scenario cpu-thrice":                    "cpu-twice",
		"run --scenarios own":                          `own/typo.yaml:3: unknown key "step"`,
		"run --backend minikube":                       "choose auto, kind or process",
		"run --format pdf":                             "choose from table",
		"run --jobs -1":                                "from 1 up",
		"run --k8s all --keep":                         "leaves one cluster up",
		"explore --for 0s":                             "such as 10m",
		"explore --for 10":                             "missing unit",
		"explore --k8s all --keda all":                 "at most 12",
		"explore --backend kind":                       "only the process backend",
		"explore --leave-out cpu-thrice":               "cpu-twice",
		"explore absent.yaml":                          "absent.yaml",
		"explore --out own/typo.yaml":                  "--out must be a directory",
		"check":                                        "name the manifests",
		"check absent.yaml":                            "absent.yaml",
		"check - --fail-on errors":                     "choose from incompatible",
		"upgrade - --from 1.26 --to 1.27/2.12":         "--from takes a Kubernetes and a KEDA version",
		"upgrade - --from all/2.12 --to 1.27/2.12":     "takes one pair",
		"report --expect-backend kind":                 "need an --expect-k8s",
		"report --expect-k8s all --expect-backend k3s": "choose auto, kind or process",
		"report own":                                   "no results.json",
		"diff own/typo.yaml own/typo.yaml":             "own/typo.yaml",
	} {
		status, stdout, stderr := call(t, line)
		assert.Equal(t, 2, status, line)
		assert.Contains(t, stderr, want, line)
		assert.Empty(t, stdout, line)
		assert.NoDirExists(t, "keda-compat-results", line)
	}
}

func TestKindWithoutAnEngineOffersTheOtherBackendWhereItWorks(t *testing.T) {
	status, _, stderr := call(t, "run --k8s 1.26 --backend kind")
	assert.Equal(t, 3, status)
	assert.Regexp(t, `^keda-compat: .*docker is not installed.*\n$`, stderr)
	assert.Equal(t, runtime.GOOS == "linux", strings.Contains(stderr, "--backend process"))
}

func TestAProgramThatCannotBeHadIsNotRun(t *testing.T) {
	needsProcessesOnTheHost(t)
	out := t.TempDir()
	status, _, stderr := call(t, "run --k8s 1.26 --scenario cpu-twice --backend process --source packages --out "+out)
	assert.Equal(t, 3, status)
	results, err := matrix.ReadResults(filepath.Join(out, "results.json"))
	require.NoError(t, err, stderr)
	require.Len(t, results.Cells, 1)
	assert.Equal(t, matrix.NotRun, results.Cells[0].Outcome)
	assert.Contains(t, results.Cells[0].Message, "needs micromamba on the PATH")
}

func TestReportShowsADeadJobAndDiffSeesAChange(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, outcome := range map[string]matrix.Outcome{"old.json": matrix.Loop, "new.json": matrix.Created} {
		cell := matrix.Cell{Scenario: "cpu-twice", Kubernetes: "1.26.15", KEDA: "2.12.1", Backend: "kind", Outcome: outcome, Verdict: matrix.VerdictOK}
		require.NoError(t, (&matrix.Results{Cells: []matrix.Cell{cell}}).Write(file))
	}
	status, _, stderr := call(t, "report old.json gone --strict --expect-k8s 1.26,1.27 --expect-scenario cpu-twice --format json -o all.json")
	assert.Equal(t, 3, status, stderr)
	merged, err := matrix.ReadResults("all.json")
	require.NoError(t, err)
	require.Len(t, merged.Cells, 2)
	assert.Equal(t, []matrix.Outcome{matrix.Loop, matrix.NotRun}, []matrix.Outcome{merged.Cells[0].Outcome, merged.Cells[1].Outcome})

	status, stdout, _ := call(t, "diff old.json new.json")
	assert.Equal(t, 1, status)
	assert.Regexp(t, `cpu-twice.*loop.*created`, stdout)
	status, _, _ = call(t, "diff old.json old.json")
	assert.Zero(t, status)
}

func TestListForGitHub(t *testing.T) {
	_, stdout, _ := call(t, "list --format github --k8s 1.29-1.30,1.26.3 --keda all")
	assert.JSONEq(t, `["1.26.3", "1.29", "1.30"]`, stdout)
}

func TestAKubernetesThatNoKEDADocumentsIsListedWithANotice(t *testing.T) {
	file := filepath.Join(t.TempDir(), "matrix.yaml")
	builtIn, err := os.ReadFile("../../matrix/matrix.yaml")
	require.NoError(t, err)
	text := strings.Replace(string(builtIn), "\nkubernetes:\n", "\nkubernetes:\n  - {minor: 1.99, release: 1.99.0, packages: 1.99.0}\n", 1)
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	status, stdout, stderr := call(t, "list --format github --keda default,newest --matrix "+file)
	assert.Zero(t, status)
	assert.Contains(t, stdout, `"1.99"]`)
	assert.Contains(t, stderr, "no KEDA release documents Kubernetes 1.99 yet")
}

func TestTheCellsNameThePatchThatTheSourceRuns(t *testing.T) {
	needsProcessesOnTheHost(t)
	for keda, want := range map[string]matrix.Version{"2.21": "2.21.0", "2.21.0,2.21": "2.21.0", "2.21.2": "2.21.2"} {
		out := t.TempDir()
		_, _, stderr := call(t, "run --k8s 1.34 --scenario cpu-twice --backend process --source packages --keda "+keda+" --out "+out)
		assert.Equal(t, want == "2.21.0", strings.Contains(stderr, "notice: KEDA 2.21 is 2.21.0 from the packages source"), stderr)
		_, stdout, stderr := call(t, "report --format json --expect-k8s 1.34 --expect-scenario cpu-twice --expect-keda "+keda+" "+out)
		var results matrix.Results
		require.NoError(t, json.Unmarshal([]byte(stdout), &results), stderr)
		require.Len(t, results.Cells, 1, keda)
		assert.Equal(t, want, results.Cells[0].KEDA)
	}
	status, _, stderr := call(t, "upgrade ../../examples/shop.yaml --allow-network --from 1.34/2.21.0 --to 1.34/2.21 --source packages --out "+t.TempDir())
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, "are both 1.34/2.21.0")
}
