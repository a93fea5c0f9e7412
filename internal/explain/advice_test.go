package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestAdviceBelongsToTheProblemThatACellShows(t *testing.T) {
	results := &matrix.Results{
		Scenarios: map[string]matrix.Description{"own": {Cause: "own cause", Workaround: "own fix", Signs: matrix.Signs{Symptoms: []string{"own words"}}}},
		Problems:  map[string]matrix.Problem{"shared": {Cause: "shared cause", Workaround: "shared fix"}},
	}
	warning := func(text string) matrix.Evidence {
		return matrix.Evidence{Quotes: []matrix.Quote{{Text: text, Warning: matrix.DroppedField}}}
	}
	for name, test := range map[string]struct {
		cell matrix.Cell
		// want holds the cause, the workaround and the history.
		want [3]string
	}{
		"named problem":         {matrix.Cell{Verdict: matrix.VerdictKnownIssue, Problem: "shared", Cause: "until 2.10"}, [3]string{"shared cause", "shared fix", "until 2.10"}},
		"old known issue":       {matrix.Cell{Verdict: matrix.VerdictKnownIssue, Cause: "until 2.10"}, [3]string{"own cause", "own fix", "until 2.10"}},
		"old resemblance":       {matrix.Cell{Verdict: matrix.VerdictUnexpected, Origin: "a.yaml:1", Resembles: "own"}, [3]string{"own cause", "own fix"}},
		"warning with symptom":  {matrix.Cell{Verdict: matrix.VerdictOK, Evidence: warning("its own words")}, [3]string{"own cause", "own fix"}},
		"another warning":       {matrix.Cell{Verdict: matrix.VerdictOK, Evidence: warning("other words")}, [3]string{}},
		"unexpected":            {matrix.Cell{Verdict: matrix.VerdictUnexpected, Evidence: warning("its own words")}, [3]string{}},
		"object with that name": {matrix.Cell{Verdict: matrix.VerdictKnownIssue, Origin: "a.yaml:1"}, [3]string{}},
		"incompatible pair":     {matrix.Cell{Verdict: matrix.VerdictKnownIssue, Outcome: matrix.Incompatible, Cause: "no API"}, [3]string{"no API"}},
	} {
		test.cell.Scenario = "own"
		advice := AdviceFor(results, test.cell)
		assert.Equal(t, test.want, [3]string{advice.Cause, advice.Workaround, advice.History}, name)
	}
}
