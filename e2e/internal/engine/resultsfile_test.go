package engine

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func openOut(out string) (*Engine, *resultsFile, error) {
	e := &Engine{Options: Options{Out: out}, redactor: redactors{}}
	file, err := e.newResultsFile("", nil, nil)
	return e, file, err
}

// saveRun saves the scenario a, with a log that holds its outcome, as a run does. It ends with ctx.
func saveRun(ctx context.Context, t *testing.T, out string, outcome matrix.Outcome) error {
	e, file, err := openOut(out)
	require.NoError(t, err)
	defer file.release()
	_, pair := pairOf(t, "1.26", "")
	cell := e.blankCell(subjectOf("a", "1"), pair)
	cell.Kubernetes, cell.Outcome, cell.Verdict, cell.Logs = "1.26.15", outcome, matrix.VerdictOK, "logs/pair"
	writeFile(t, filepath.Join(file.begin(), cell.Logs, "operator.log"), string(outcome))
	file.add(cell)
	require.NoError(t, file.save())
	return file.finish(ctx)
}

func writeFile(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

func textOf(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

func assertHolds(t *testing.T, out, name string, outcome matrix.Outcome) {
	t.Helper()
	results, err := matrix.ReadResults(filepath.Join(out, name))
	require.NoError(t, err)
	require.Len(t, results.Cells, 1)
	assert.Equal(t, outcome, results.Cells[0].Outcome)
	assert.Equal(t, string(outcome), textOf(t, out, results.Cells[0].Logs, "operator.log"))
}

func afterCtrlC() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func TestEarlierResultsAndLogsSurviveUntilNewOnesAreWhole(t *testing.T) {
	out := t.TempDir()
	require.NoError(t, saveRun(t.Context(), t, out, matrix.Created))
	page := textOf(t, out, reportName)
	writeFile(t, filepath.Join(out, "logs/pair/notes.txt"), "mine")

	require.ErrorContains(t, saveRun(afterCtrlC(), t, out, matrix.NotRun), "interrupted")
	require.ErrorContains(t, saveRun(t.Context(), t, out, matrix.NotRun), "got no answer")
	assert.NoFileExists(t, filepath.Join(out, unfinishedName))
	require.ErrorContains(t, saveRun(afterCtrlC(), t, out, matrix.Loop), unfinishedName)
	assertHolds(t, out, unfinishedName, matrix.Loop)
	assertHolds(t, out, resultsName, matrix.Created)
	assert.Equal(t, page, textOf(t, out, reportName))

	require.NoError(t, saveRun(t.Context(), t, out, matrix.Error))
	assertHolds(t, out, resultsName, matrix.Error)
	assert.NotEqual(t, page, textOf(t, out, reportName))
	assert.Equal(t, "mine", textOf(t, out, "logs/pair/notes.txt"))
	left, err := os.ReadDir(out)
	require.NoError(t, err)
	assert.Len(t, left, 3)
}

func TestAnInterruptedRunIsSavedWhereNothingIsLost(t *testing.T) {
	out := t.TempDir()
	require.NoError(t, saveRun(afterCtrlC(), t, out, matrix.NotRun))
	require.NoError(t, saveRun(afterCtrlC(), t, out, matrix.Loop))
	assertHolds(t, out, resultsName, matrix.Loop)
}

func TestResumeGoesOnFromAnUnfinishedRun(t *testing.T) {
	out := t.TempDir()
	require.NoError(t, saveRun(t.Context(), t, out, matrix.Created))
	require.Error(t, saveRun(afterCtrlC(), t, out, matrix.Loop))

	e, file, err := openOut(out)
	require.NoError(t, err)
	defer file.release()
	finished, err := e.resume(file, nil, []*subject{subjectOf("a", "1")})
	require.NoError(t, err)
	assert.Len(t, finished, 1)
	file.begin()
	require.NoError(t, file.finish(t.Context()))
	assertHolds(t, out, resultsName, matrix.Loop)
	assert.NoFileExists(t, filepath.Join(out, unfinishedName))
}

func TestASecondRunOnOneDirectoryIsRefused(t *testing.T) {
	out, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(out, link))
	_, first, err := openOut(out)
	require.NoError(t, err)
	_, _, err = openOut(link)
	require.ErrorIs(t, err, ErrInput)
	require.ErrorContains(t, err, "another run is writing to "+link)

	first.release()
	require.NoError(t, saveRun(t.Context(), t, link, matrix.Created))
}

func TestOnlyTheToolsOwnFilesAreOverwritten(t *testing.T) {
	const released = "# KEDA and Kubernetes compatibility\n\n58 scenarios on 1 pair: 58 ok.\n"
	for _, c := range []struct{ name, text, want string }{
		{reportName, "# Our migration\n", "report.md is not as keda-compat wrote it"},
		{reportName, "# KEDA and Kubernetes compatibility\n\nOur notes.\n", "report.md is not as"},
		{reportName, string(withDigest([]byte(released))) + "Our notes.\n", "report.md is not as"},
		{reportName, "Our notes.\n" + string(withDigest([]byte(released))), "report.md is not as"},
		{resultsName, `{"tests": 3}`, "results.json is not as"},
		{unfinishedName, "", "results.unfinished.json is not as"},
		{logsName, "a file", "--out must be a directory that you can write to"},
	} {
		out := t.TempDir()
		writeFile(t, filepath.Join(out, c.name), c.text)
		_, _, err := openOut(out)
		require.ErrorIs(t, err, ErrInput)
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, c.text, textOf(t, out, c.name))
	}

	out := t.TempDir()
	writeFile(t, filepath.Join(out, reportName), string(withDigest([]byte(released))))
	require.NoError(t, saveRun(t.Context(), t, out, matrix.Created))
	assert.Contains(t, textOf(t, out, reportName), "1 scenario on 1 pair")
}
