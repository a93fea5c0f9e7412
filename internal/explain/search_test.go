package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// The cases from real logs, which the page must pass as well, are in matrix/report/testdata/search.json.
func TestAMessageLeadsToTheProblemOfItsCells(t *testing.T) {
	const (
		refusal  = "the webhook wants a type for the fallback"
		typo     = "no scaler was found for the type"
		rewrites = "the operator rewrites the HPA on each reconcile"
	)
	refused := func(scenario string) matrix.Cell {
		return matrix.Cell{
			Scenario: scenario, Outcome: matrix.Rejected, Verdict: matrix.VerdictKnownIssue, Problem: "shared", Message: refusal,
			Evidence: matrix.Evidence{Quotes: []matrix.Quote{{Text: rewrites, Warning: matrix.RedundantUpdate}}},
		}
	}
	results := &matrix.Results{
		Scenarios: map[string]matrix.Description{"a": {Cause: "the cause of a"}, "b": {Cause: "the cause of b"}},
		Problems:  map[string]matrix.Problem{"shared": {Cause: "the shared cause", Signs: matrix.Signs{Symptoms: []string{"wants a type"}}}},
		Cells:     []matrix.Cell{refused("a"), refused("b"), {Scenario: "a", Outcome: matrix.Error, Verdict: matrix.VerdictUnexpected, Message: typo}},
	}
	index := NewIndex(results, map[string]string{"a": "", "b": ""})
	for _, test := range []struct {
		text, name, cause string
		cells             int
	}{
		{refusal, "shared", "the shared cause", 2},
		{"it wants a type", "shared", "the shared cause", 2},
	} {
		matches, _ := index.Search(test.text)
		require.Len(t, matches, 1, test.text)
		assert.Equal(t, test.name, matches[0].Name, test.text)
		assert.Equal(t, test.cause, matches[0].Problem.Cause, test.text)
		assert.Len(t, matches[0].Cells, test.cells, test.text)
	}
	// What a cell merely recorded is no symptom.
	for _, text := range []string{"the webhook wants a name for the trigger", rewrites, typo} {
		matches, _ := index.Search(text)
		assert.Empty(t, matches, text)
	}
}
