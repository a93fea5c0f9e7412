package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func writeResults(t *testing.T, path string, scenarios ...string) {
	results := &matrix.Results{}
	for _, name := range scenarios {
		results.Cells = append(results.Cells, matrix.Cell{Scenario: name, Kubernetes: "1.26.15", KEDA: "2.12.1", Outcome: matrix.Created, Verdict: matrix.VerdictOK})
	}
	require.NoError(t, results.Write(path))
}

func TestReportFollowsLinksAndNamesWhatItLeavesOut(t *testing.T) {
	t.Chdir(t.TempDir())
	writeResults(t, "jobs/a/results.json", "inside")
	writeResults(t, "jobs/a/results.unfinished.json", "unfinished")
	writeResults(t, "elsewhere/results.json", "linked")
	for link, target := range map[string]string{"jobs/b": "../elsewhere", "jobs/a/up": "..", "jobs/gone": "nowhere"} {
		require.NoError(t, os.Symlink(target, link))
	}
	status, stdout, stderr := call(t, "report jobs")
	assert.Zero(t, status)
	assert.Regexp(t, `(?s)inside.*linked.*2 scenarios on 1 pair`, stdout)
	assert.Regexp(t, `^notice: jobs/a/results.unfinished.json is left out.*\nnotice: jobs/gone is left out: a link to nothing\n$`, stderr)

	require.NoError(t, os.Symlink("nowhere", "jobs/results.json"))
	status, _, stderr = call(t, "report jobs")
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, "jobs/results.json cannot be read")
}

func TestNothingIsNoPass(t *testing.T) {
	t.Chdir(t.TempDir())
	writeResults(t, "none.json")
	writeResults(t, "a.json", "a")
	writeResults(t, "b.json", "b")
	for line, want := range map[string]int{
		"report none.json": 0, "report none.json --strict": 3, "report a.json --strict": 0, "diff a.json b.json": 3, "diff none.json none.json": 3,
	} {
		status, _, _ := call(t, line)
		assert.Equal(t, want, status, line)
	}
}

func TestWhatWouldLoseResultsIsRefusedAtTheStart(t *testing.T) {
	t.Chdir(t.TempDir())
	writeResults(t, "out/results.json", "a")
	const run = unrunnable
	for line, want := range map[string]string{
		run + "--out out/results.json/below":                                      "--out must be a directory that you can write to",
		run + "--out out -o out/results.json":                                     "would overwrite results",
		run + "--out out -o out/results.json/a.txt":                               "--output out/results.json/a.txt cannot be written",
		run + "--out out -o out":                                                  "is a directory",
		"report out -o ./out/results.json":                                        "would overwrite results",
		"check - --out out --baseline out":                                        "the next would accept whatever it found",
		"check - --baseline out/results.json --format json -o ./out/results.json": "the next would accept whatever it found",
		"check - --baseline out --format json -o out/new/results.json":            "the next would accept whatever it found",
		"check - --baseline out --out out/new":                                    "the next would accept whatever it found",
		"check absent.yaml --baseline out --format json -o out/beside.json":       "absent.yaml",
		"check - --out out --baseline absent.json":                                "--baseline: absent.json cannot be read",
		"check - --out out --baseline=":                                           "--baseline: ",
		run + "--operator-env WATCH_NAMESPACE=shop":                               "WATCH_NAMESPACE cannot be set",
		run + "--operator-flag k8s-cluster-name=prod":                             "is not --name=value",
	} {
		status, _, stderr := callWithPath(t, idleEngine(t), line)
		assert.Equal(t, 2, status, line)
		assert.Contains(t, stderr, want, line)
		assert.NotContains(t, stderr, "cannot run", line)
	}
}

func TestARunWithoutAnAnswerKeepsTheEarlierResults(t *testing.T) {
	out := t.TempDir()
	writeResults(t, resultsIn(out), "earlier")
	status, _, stderr := callWithPath(t, idleEngine(t), unrunnable+"--scenario cpu-twice --out "+out)
	assert.Equal(t, 3, status)
	assert.Contains(t, stderr, "keeps the earlier results")
	assert.NotContains(t, stderr, "the logs are in")
	_, stdout, _ := call(t, "report "+out)
	assert.Contains(t, stdout, "earlier")
}

func TestARunIsSavedAlthoughNobodyReadsItsOutput(t *testing.T) {
	const outVariable = "KEDA_COMPAT_TEST_OUT"
	if out := os.Getenv(outVariable); out != "" {
		os.Args = append(strings.Fields("keda-compat "+unrunnable+"--out"), out)
		main()
	}
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer writer.Close()
	require.NoError(t, reader.Close())
	out := t.TempDir()
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{outVariable + "=" + out, "KEDA_COMPAT_CACHE=" + t.TempDir(), "PATH=" + idleEngine(t)}
	cmd.Stdout, cmd.Stderr = writer, writer
	require.EqualError(t, cmd.Run(), "exit status 3")
	assert.FileExists(t, filepath.Join(out, "report.md"))
}

func TestUpgradeSaysItsRouteBeforeItFetches(t *testing.T) {
	const route = " --from 1.26/2.10 --to 1.28/2.15 --via 2.13"
	status, plan, stderr := call(t, "upgrade --plan"+route)
	assert.Zero(t, status)
	assert.Contains(t, plan, "KEDA 2.13.1")
	assert.Empty(t, stderr)

	needsProcessesOnTheHost(t)
	status, _, stderr = call(t, "upgrade ../../examples/shop.yaml --allow-network --source packages --out "+t.TempDir()+route)
	assert.Equal(t, 3, status)
	before, _, fetched := strings.Cut(stderr, "installing etcd")
	assert.True(t, fetched, stderr)
	assert.Contains(t, before, plan)
}

func TestAnInterruptedRunKeepsAnEarlierOutputFile(t *testing.T) {
	needsProcessesOnTheHost(t)
	t.Chdir(t.TempDir())
	t.Setenv("KEDA_COMPAT_CACHE", t.TempDir())
	writeResults(t, "earlier.json", "earlier")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for file, want := range map[string]string{"earlier.json": "earlier", "new.json": "cpu-twice"} {
		args := strings.Fields("run --k8s 1.26 --scenario cpu-twice --backend process --format json -o " + file)
		assert.Equal(t, 3, execute(ctx, args, nil, io.Discard, io.Discard))
		results, err := matrix.ReadResults(file)
		require.NoError(t, err)
		assert.Equal(t, want, results.Cells[0].Scenario)
	}
}
