package main

import (
	"os"
	"path/filepath"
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
	t.Setenv("KEDA_COMPAT_CACHE", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	var out, errOut strings.Builder
	status = execute(t.Context(), strings.Fields(line), strings.NewReader(""), &out, &errOut)
	return status, out.String(), errOut.String()
}

func TestBadInputExits2BeforeAnythingStarts(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("own", 0o700))
	require.NoError(t, os.WriteFile("own/typo.yaml", []byte("title: A typo\nwant: created\nstep: []\n"), 0o600))
	for line, want := range map[string]string{
		"rnu":                                      "unknown command",
		"run --k8 1.26":                            "unknown flag",
		"run --k8s 1.3":                            "choose from 1.20, 1.21",
		"run --keda 3.0":                           "choose from 2.4.0",
		"run --scenario cpu-thrice":                "cpu-twice",
		"run --scenarios own":                      `own/typo.yaml:3: unknown key "step"`,
		"run --backend minikube":                   "choose auto, kind or process",
		"run --format pdf":                         "choose from table",
		"run --jobs -1":                            "from 1 up",
		"run --k8s all --keep":                     "leaves one cluster up",
		"check":                                    "name the manifests",
		"check absent.yaml":                        "absent.yaml",
		"check - --fail-on errors":                 "choose from incompatible",
		"upgrade - --from 1.26 --to 1.27/2.12":     "--from takes a Kubernetes and a KEDA version",
		"upgrade - --from all/2.12 --to 1.27/2.12": "takes one pair",
		"report own":                               "no results.json",
		"diff own/typo.yaml own/typo.yaml":         "own/typo.yaml",
	} {
		status, stdout, stderr := call(t, line)
		assert.Equal(t, 2, status, line)
		assert.Contains(t, stderr, want, line)
		assert.Empty(t, stdout, line)
		assert.NoDirExists(t, "keda-compat-results", line)
	}
}

func TestKindWithoutAnEngineOffersTheOtherBackend(t *testing.T) {
	status, _, stderr := call(t, "run --k8s 1.26 --backend kind")
	assert.Equal(t, 3, status)
	assert.Regexp(t, `^keda-compat: .*--backend process.*\n$`, stderr)
}

func TestAProgramThatCannotBeHadIsNotRun(t *testing.T) {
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
