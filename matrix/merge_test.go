package matrix_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

// resultsOf reads lines of "scenario kubernetes keda backend outcome". The outcome "excluded" is
// a not-run cell whose verdict is ok, and "awaited" is one that only its own backend makes up for.
func resultsOf(lines ...string) *matrix.Results {
	results := &matrix.Results{}
	for _, line := range lines {
		f := strings.Fields(line)
		cell := matrix.Cell{Scenario: f[0], Kubernetes: matrix.Version(f[1]), KEDA: matrix.Version(f[2]), Backend: f[3], Outcome: matrix.Outcome(f[4]), Verdict: matrix.VerdictOK}
		switch cell.Outcome {
		case "excluded":
			cell.Outcome = matrix.NotRun
		case "awaited":
			cell.Outcome = matrix.NotRun
			cell.Verdict = matrix.VerdictInconclusive
			cell.Awaited = true
		case matrix.NotRun:
			cell.Verdict = matrix.VerdictInconclusive
		}
		results.Cells = append(results.Cells, cell)
	}
	return results
}

func cellLines(cells []matrix.Cell) []string {
	var lines []string
	for _, c := range cells {
		if c.Outcome == matrix.NotRun && c.Verdict == matrix.VerdictOK {
			c.Outcome = "excluded"
		}
		if c.Awaited {
			c.Outcome = "awaited"
		}
		lines = append(lines, fmt.Sprintf("%s %s %s %s %s", c.Scenario, c.Kubernetes, c.KEDA, c.Backend, c.Outcome))
	}
	return lines
}

func TestMergeOfTwoCells(t *testing.T) {
	const loop = "a 1.26.15 2.12.1 kind loop"
	for name, c := range map[string]struct{ first, second, survivors string }{
		"a rerun replaces":                 {loop, "a 1.26.15 2.12.1 kind created", "second"},
		"not-run never replaces":           {loop, "a 1.26.15 2.12.1 kind not-run", "first"},
		"nor does an exclusion":            {loop, "a 1.26.15 2.12.1 kind excluded", "first"},
		"an earlier placeholder goes":      {"a 1.26 2.12.1 process not-run", loop, "second"},
		"an exclusion ends a placeholder":  {"a 1.26.15 2.12.1 kind excluded", "a 1.26 2.12.1 kind not-run", "first"},
		"a reason ends a placeholder":      {"a 1.26.15 2.12.1 kind not-run", "a 1.26 2.12.1 process not-run", "first"},
		"a patch that was asked for stays": {"a 1.26.3 2.12.1 kind not-run", loop, "both"},
		"another backend stays":            {loop, "a 1.26.15 2.12.1 process created", "both"},
		"another patch stays":              {"a 1.26.3 2.12.1 kind created", loop, "both"},
		"a checkout stays":                 {loop, "a 1.26.15 2.12.1+abc kind created", "both"},
		"not-run on another minor stays":   {loop, "a 1.27 2.12.1 kind not-run", "both"},
		"not-run with another KEDA stays":  {loop, "a 1.26.15 2.12.2 kind not-run", "both"},
		"not-run of another scenario does": {loop, "b 1.26.15 2.12.1 kind not-run", "both"},

		"not-run yields to another backend":      {loop, "a 1.26.15 2.12.1 process not-run", "first"},
		"an awaited cell does not":               {loop, "a 1.26.15 2.12.1 process awaited", "both"},
		"nor to another backend's exclusion":     {"a 1.26 2.12.1 process awaited", "a 1.26.15 2.12.1 kind excluded", "both"},
		"it yields to its own backend":           {loop, "a 1.26 2.12.1 kind awaited", "first"},
		"and to its own backend's exclusion":     {"a 1.26.15 2.12.1 kind excluded", "a 1.26 2.12.1 kind awaited", "first"},
		"and to its own backend's reason for it": {"a 1.26.15 2.12.1 kind awaited", "a 1.26 2.12.1 kind awaited", "first"},
	} {
		t.Run(name, func(t *testing.T) {
			want := map[string][]string{"first": {c.first}, "second": {c.second}, "both": {c.first, c.second}}[c.survivors]
			assert.Equal(t, want, cellLines(matrix.Merge(resultsOf(c.first), nil, resultsOf(c.second)).Cells))
			assert.Equal(t, want, cellLines(matrix.Merge(resultsOf(c.first, c.second)).Cells))
		})
	}
}

func TestMergeKeepsTwoCheckedObjectsOfOneName(t *testing.T) {
	both := resultsOf("ns/a 1.26.15 2.12.1 kind error", "ns/a 1.26.15 2.12.1 kind created")
	both.Cells[0].Origin, both.Cells[1].Origin = "job.yaml:1", "object.yaml:1"
	assert.Equal(t, both.Cells, matrix.Merge(both).Cells)

	rerun := resultsOf("ns/a 1.26.15 2.12.1 kind created")
	rerun.Cells[0].Origin = "object.yaml:9"
	assert.Equal(t, rerun.Cells, matrix.Merge(both, rerun).Cells)
}

func TestMergeKeepsWhatDescribesTheCells(t *testing.T) {
	first, second := resultsOf("a 1.26.15 2.12.1 kind loop"), resultsOf("b 1.26.15 2.12.1 kind loop")
	first.Command, second.Command = "check", "check"
	first.Scenarios = map[string]matrix.Description{"a": {Title: "old"}, "b": {Title: "b"}}
	second.Scenarios = map[string]matrix.Description{"a": {Title: "new"}}
	first.Windows = map[matrix.Version]matrix.Window{"2.12.1": {From: "1.26", To: "1.28"}}

	merged := matrix.Merge(&matrix.Results{}, first, second, &matrix.Results{})
	assert.Equal(t, "check", merged.Command)
	assert.Equal(t, map[string]matrix.Description{"a": {Title: "new"}, "b": {Title: "b"}}, merged.Scenarios)
	assert.Equal(t, first.Windows, merged.Windows)
	assert.Equal(t, "old", first.Scenarios["a"].Title)
	assert.Empty(t, matrix.Merge(first, resultsOf("c 1.26.15 2.12.1 kind loop"), second).Command)
}
