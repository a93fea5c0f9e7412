package report_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

// commandsIn returns the lines that GitHub's runner would take for a workflow command.
func commandsIn(log string) []string {
	return regexp.MustCompile(`(?m)^[ \t\p{Z}]*::[a-z].*|.*##\[.*`).FindAllString(log, -1)
}

func checked(name, origin string, outcome matrix.Outcome, verdict matrix.Verdict, message string) matrix.Cell {
	return matrix.Cell{Scenario: name, Origin: origin, Kubernetes: "1.30.3", KEDA: "2.17.3", Outcome: outcome, Verdict: verdict, Message: message}
}

func TestGitHubPutsEachFindingOnItsLine(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", "")
	results := &matrix.Results{Command: "check", Cells: []matrix.Cell{
		checked("a/fine", "a.yaml:1", matrix.Created, matrix.VerdictOK, "made"),
		checked("b/old", "./k8s/b.yaml:2", matrix.Error, matrix.VerdictKnownIssue, "as before"),
		checked("c/open", "stdin:4", matrix.Inconclusive, matrix.VerdictInconclusive, "no server"),
		checked("d/broken", "x,line=1:y.yaml:30", matrix.Rejected, matrix.VerdictUnexpected, "100%0A\nwrong"),
		checked("e/warned", "e.yaml:5", matrix.Created, matrix.VerdictOK, "made"),
	}}
	results.Cells[1].Accepted = true
	results.Cells[4].Warnings = []matrix.Warning{matrix.DroppedField}
	again := results.Cells[3]
	again.Kubernetes = "1.31.4"
	results.Cells = append(results.Cells, again)

	log := render(t, "github", results)
	assert.True(t, strings.HasPrefix(log, render(t, "table", results)))
	assert.Equal(t, []string{
		"::error file=x%2Cline=1%3Ay.yaml,line=30,title=d/broken%3A rejected (unexpected) on 1.30–1.31/2.17.3::d/broken: rejected (unexpected) on 1.30–1.31/2.17.3%0Amessage: 100%250A%0Awrong",
		"::notice file=k8s/b.yaml,line=2,title=b/old%3A error (accepted) on 1.30/2.17.3::b/old: error (accepted) on 1.30/2.17.3%0Amessage: as before",
		"::error title=c/open%3A inconclusive on 1.30/2.17.3::c/open: inconclusive on 1.30/2.17.3%0Amessage: no server",
		"::warning file=e.yaml,line=5,title=e/warned%3A created with dropped-field (ok) on 1.30/2.17.3::e/warned: created with dropped-field (ok) on 1.30/2.17.3%0Amessage: made",
	}, commandsIn(log))
}

func TestGitHubNamesFilesFromTheRepositorysRoot(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "deploy"), 0o700))
	t.Chdir(filepath.Join(root, "deploy"))
	t.Setenv("GITHUB_WORKSPACE", root)
	for _, origin := range []string{"a.yaml:3", filepath.Join(root, "deploy", "a.yaml:3")} {
		results := &matrix.Results{Cells: []matrix.Cell{checked("a", origin, matrix.Error, matrix.VerdictUnexpected, "")}}
		assert.Contains(t, render(t, "github", results), "::error file=deploy/a.yaml,line=3,")
	}
}

func TestGitHubSaysOnceThatAPairCouldNotRun(t *testing.T) {
	results := &matrix.Results{Command: "check", Cells: []matrix.Cell{
		checked("a", "a.yaml:1", matrix.NotRun, matrix.VerdictInconclusive, "no network"),
		checked("b", "b.yaml:1", matrix.NotRun, matrix.VerdictInconclusive, "no network"),
	}}
	commands := commandsIn(render(t, "github", results))
	require.Len(t, commands, 1)
	assert.Regexp(t, `^::error title=every object.*no network$`, commands[0])
}

func TestWhatWasNotTriedKeepsItsNameAndLine(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", "")
	results := &matrix.Results{Command: "check", Cells: []matrix.Cell{
		checked("shop/a", "a.yaml:1", matrix.NotRun, matrix.VerdictInconclusive, "no network"),
		checked("shop/b", "b.yaml:2", matrix.NotRun, matrix.VerdictInconclusive, "not tried: no value"),
		checked("FlowSchema c", "c.yaml:3", matrix.NotRun, matrix.VerdictOK, "only its apiVersion is checked"),
	}}
	results.Cells[2].Warnings = []matrix.Warning{matrix.RemovedAPI}
	log := render(t, "github", results)
	assert.Regexp(t, `(?s)shop/b  not-run  b.yaml:2.*FlowSchema c  not-run with removed-api  c.yaml:3`, log)
	assert.Regexp(t, `^::error title=every.*\n::error file=b.yaml,line=2,.*\n::warning file=c.yaml,line=3,.*$`, strings.Join(commandsIn(log), "\n"))
}

func TestNoTextOfAManifestStartsAWorkflowCommand(t *testing.T) {
	text := "::error::a\n  ::stop-commands::b\r::warning::c ##[error]d " + strings.Repeat("::add-mask::wrapped ", 20)
	cell := checked(text, text+":1", matrix.Error, matrix.VerdictUnexpected, text)
	cell.Supplied, cell.Settings = []string{text}, &matrix.Settings{OperatorEnv: []string{text}}
	for _, command := range []string{"", "check"} {
		results := &matrix.Results{Command: command, Cells: []matrix.Cell{cell}}
		for _, format := range report.Formats() {
			commands := commandsIn(render(t, format, results))
			if format == "github" {
				require.Len(t, commands, 1)
				assert.NotContains(t, commands[0], "\r")
			} else {
				assert.Empty(t, commands, format)
			}
		}
		var changes strings.Builder
		require.NoError(t, report.RenderDiff(&changes, verdict.Diff(results, &matrix.Results{})))
		assert.Empty(t, commandsIn(changes.String()))
	}
}

func TestEveryFormatShowsSettingsAndWhatIsAccepted(t *testing.T) {
	cell := checked("a", "a.yaml:1", matrix.Error, matrix.VerdictKnownIssue, "")
	cell.Accepted, cell.Settings = true, &matrix.Settings{OperatorEnv: []string{"TIMEOUT=7"}}
	for _, format := range report.Formats() {
		text := render(t, format, &matrix.Results{Command: "check", Cells: []matrix.Cell{cell}})
		assert.Contains(t, text, "TIMEOUT=7", format)
		assert.Regexp(t, `\(accepted\)|"accepted"|verdict: accepted`, text, format)
	}
}
