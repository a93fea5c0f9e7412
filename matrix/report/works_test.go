package report_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func TestAPairRunsOnlyIfKEDAGaveAnAnswerThere(t *testing.T) {
	crashedAtStart := cellOf("s", "1.26.15", "2.12.1", matrix.Crash, matrix.VerdictUnexpected, "")
	crashedAtStart.Reason = "crashed-at-start"
	for want, cell := range map[string]matrix.Cell{
		"● ✓":  cellOf("s", "1.26.15", "2.12.1", matrix.Created, matrix.VerdictOK, ""),
		"◐ ▲1": cellOf("s", "1.25.3", "2.12.1", matrix.Loop, matrix.VerdictKnownIssue, ""),
		"✕":    cellOf("s", "1.26.15", "2.12.1", matrix.Incompatible, matrix.VerdictKnownIssue, ""),
		"✕ !1": crashedAtStart,
		"·":    cellOf("s", "1.26.15", "2.12.1", matrix.NotRun, matrix.VerdictInconclusive, ""),
		"· ?1": cellOf("s", "1.26.15", "2.12.1", matrix.Inconclusive, matrix.VerdictInconclusive, ""),
	} {
		results := &matrix.Results{Cells: []matrix.Cell{cell}, Windows: map[matrix.Version]matrix.Window{"2.12.1": {From: "1.26", To: "1.28"}}}
		assert.Equal(t, want, report.FirstSquare(results))
	}
	assert.Contains(t, render(t, "table", madeUpRun([]matrix.Version{"1.23.1", "1.24.1", "1.25.3"}, []matrix.Version{"2.4.0", "2.8.2"}, 0)), "◐ ▲2   ● ▲3")
}

func TestAKnownIssueSaysWhatIsWrong(t *testing.T) {
	results := published(t)
	results.Cells = only("fallback-cpu-only", results).Cells[1:2]
	require.Equal(t, matrix.Created, results.Cells[0].Outcome)
	table := render(t, "table", results)
	assert.Regexp(t, `(?s)should be +rejected.*cause +Fallback replaces.*history +Nothing checks.*workaround +Remove fallback`, table)
	assert.Equal(t, 1, strings.Count(render(t, "markdown", results), "**cause:**"))
}

func TestADroppedFieldIsNotCalledWorking(t *testing.T) {
	assert.Regexp(t, "^Loses a field on ", report.Sentence(only("tolerance", published(t)), "tolerance"))
}

func TestTheCommandForAnOwnScenarioWritesItsFile(t *testing.T) {
	const text = "title: It's $(mine) `too` \\n %s\nEND\n\nsteps:\n  - metric: 1\n"
	for _, name := range []string{"mine", "../out"} {
		results := &matrix.Results{
			Scenarios: map[string]matrix.Description{name: {YAML: text}},
			Cells:     []matrix.Cell{cellOf(name, "1.26.15", "2.12.1", matrix.Created, matrix.VerdictOK, "")},
		}
		markdown := render(t, "markdown", results)
		command := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(markdown)[1]

		shell := exec.CommandContext(t.Context(), "bash", "-c", `keda-compat() { echo "$@"; }`+"\n"+command)
		shell.Dir = t.TempDir()
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s", output)
		files, err := filepath.Glob(filepath.Join(shell.Dir, "scenario-*", "*.yaml"))
		require.NoError(t, err)
		require.Len(t, files, 1)
		written, err := os.ReadFile(files[0])
		require.NoError(t, err)
		assert.Equal(t, text, string(written))
		assert.Contains(t, string(output), "--scenarios "+filepath.Base(filepath.Dir(files[0]))+" --scenario "+name)
	}
}
