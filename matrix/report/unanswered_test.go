package report_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

// twoAnswersAnd has "s" working on two pairs, and the given cells.
func twoAnswersAnd(command string, cells ...matrix.Cell) *matrix.Results {
	return &matrix.Results{Command: command, Cells: append(cells,
		cellOf("s", "1.25.3", "2.12.1", matrix.Created, matrix.VerdictOK, ""),
		cellOf("s", "1.26.15", "2.12.1", matrix.Created, matrix.VerdictOK, ""),
	)}
}

func onThirdPair(name string, outcome matrix.Outcome, verdict matrix.Verdict) matrix.Cell {
	return cellOf(name, "1.27.16", "2.12.1", outcome, verdict, "")
}

// neighbour makes a third pair, from which "s" is missing.
func neighbour() matrix.Cell { return onThirdPair("other", matrix.Created, matrix.VerdictOK) }

func TestAllMeansThatEveryPairAnswered(t *testing.T) {
	const partial, whole = "Works on 2 pairs; 1 pair gave no answer.", "Works on all 2 compatible pairs."
	for name, c := range map[string]struct {
		third    matrix.Cell
		sentence string
		mark     string
	}{
		"answered":         {onThirdPair("s", matrix.Created, matrix.VerdictOK), "Works on all 3 compatible pairs.", "✓"},
		"excluded":         {onThirdPair("s", matrix.NotRun, matrix.VerdictOK), "Works on all 2 compatible pairs that it applies to.", "✓"},
		"incompatible":     {onThirdPair("s", matrix.Incompatible, matrix.VerdictKnownIssue), whole, "✓"},
		"missing and moot": {onThirdPair("other", matrix.Incompatible, matrix.VerdictKnownIssue), whole, "✓"},
		"missing":          {neighbour(), partial, "?"},
		"not run":          {onThirdPair("s", matrix.NotRun, matrix.VerdictInconclusive), partial, "?"},
		"inconclusive":     {onThirdPair("s", matrix.Inconclusive, matrix.VerdictInconclusive), partial, "?"},
		"flaky":            {onThirdPair("s", matrix.Flaky, matrix.VerdictInconclusive), partial, "?"},
		"tolerated":        {onThirdPair("s", matrix.Inconclusive, matrix.VerdictKnownIssue), partial, "?"},
		"not tolerated":    {onThirdPair("s", matrix.Inconclusive, matrix.VerdictUnexpected), partial, "!"},
	} {
		t.Run(name, func(t *testing.T) {
			run, check := twoAnswersAnd("", c.third), twoAnswersAnd("check", c.third)
			assert.Equal(t, c.sentence, report.Sentence(run, "s"))
			assert.Contains(t, render(t, "html", run), `"sentence":"`+c.sentence+`"`)
			assert.Contains(t, render(t, "markdown", check), "### "+c.mark+" s\n")
			assert.Contains(t, "\n"+render(t, "table", check), "\n"+c.mark+" s\n")
		})
	}
}

func TestEveryFormatOwnsUpToMissingCells(t *testing.T) {
	for command, noun := range map[string]string{"": "scenarios", "check": "objects"} {
		// A second backend on a pair must not count its gaps again.
		onKind := neighbour()
		onKind.Backend = "kind"
		results := twoAnswersAnd(command, neighbour(), onKind)
		for _, format := range []string{"table", "markdown", "html"} {
			assert.Contains(t, render(t, format, results), map[string]string{"": "on 3 pairs some scenarios have no answer.", "check": "2 objects on 3 pairs: 2 inconclusive."}[command], format)
		}
		for _, format := range []string{"table", "markdown"} {
			assert.Contains(t, render(t, format, results), "? some "+noun+" are missing on 1.25–1.27/2.12.1", format)
		}
		assert.Equal(t, junitCounts{Tests: 7, Skipped: 3}, parseJUnit(t, results).junitCounts)
	}
}

const claimsAnAnswer = `(?i)✓|▲|known.issue|expected|works`

// toleratedCheck is what check --fail-on writes for an object that lacks only its server.
func toleratedCheck(kubernetes ...matrix.Version) *matrix.Results {
	results := &matrix.Results{Command: "check"}
	for _, version := range kubernetes {
		cell := cellOf("queue", version, "2.12.1", matrix.Inconclusive, matrix.VerdictKnownIssue, "the server cannot be reached")
		cell.Expected, cell.Warnings = matrix.Created, []matrix.Warning{matrix.BackendUnreachable}
		results.Cells = append(results.Cells, cell)
	}
	return results
}

func TestAToleratedCellIsNoAnswer(t *testing.T) {
	onePair, grid := toleratedCheck("1.26.15"), toleratedCheck("1.23.1", "1.24.1", "1.25.1", "1.26.1", "1.27.1")
	// Two objects with one message are drawn as a blocked pair.
	blocked := toleratedCheck("1.26.15", "1.26.15")
	blocked.Cells[1].Scenario = "stream"
	for _, results := range []*matrix.Results{onePair, grid, blocked} {
		// Merged into a run of scenarios, the cell is drawn by other layouts.
		for _, results.Command = range []string{"check", ""} {
			for _, format := range []string{"table", "markdown"} {
				text := render(t, format, results)
				assert.Regexp(t, `(?m)^\? `, text)
				assert.NotRegexp(t, claimsAnAnswer, text)
			}

			page := pageWithoutLegend(t, results)
			assert.Contains(t, page, `"state":"inconclusive"`)
			assert.NotRegexp(t, claimsAnAnswer+`|"ok"`, page)

			assert.NotRegexp(t, claimsAnAnswer, render(t, "junit", results))
			assert.Equal(t, junitCounts{Tests: len(results.Cells), Skipped: len(results.Cells)}, parseJUnit(t, results).junitCounts)
		}
	}
}

// pageWithoutLegend is the page's summary and data, less the lists of every state and group there can be.
func pageWithoutLegend(t *testing.T, results *matrix.Results) string {
	parts := regexp.MustCompile(`(?s)<header>(.*)</header>.*type="application/json">(.*?)</script>`).FindStringSubmatch(render(t, "html", results))
	require.NotNil(t, parts)
	var data map[string]any
	require.NoError(t, json.Unmarshal([]byte(parts[2]), &data))
	delete(data, "states")
	delete(data["upgrades"].(map[string]any), "groups")
	text, err := json.Marshal(data)
	require.NoError(t, err)
	return parts[1] + string(text)
}
