package report_test

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitDocument struct {
	junitCounts
	Failed  []string `xml:"testsuite>testcase>failure"`
	InError []string `xml:"testsuite>testcase>error"`
}

func parseJUnit(t *testing.T, results *matrix.Results) (document junitDocument) {
	t.Helper()
	require.NoError(t, xml.Unmarshal([]byte(render(t, "junit", results)), &document))
	return document
}

// randomCells pairs any outcome with any verdict, and leaves gaps.
func randomCells(random *rand.Rand) *matrix.Results {
	outcomes := append(matrix.Findings(), matrix.Inconclusive, matrix.Flaky, matrix.NotRun)
	verdicts := []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue, matrix.VerdictUnexpected, matrix.VerdictInconclusive}
	results := &matrix.Results{Command: []string{"", "check"}[random.IntN(2)]}
	for range random.IntN(7) {
		kubernetes := matrix.Version(fmt.Sprintf("1.%d.%d", 25+random.IntN(2), random.IntN(2)))
		outcome, verdict := outcomes[random.IntN(len(outcomes))], verdicts[random.IntN(len(verdicts))]
		results.Cells = append(results.Cells, cellOf(fmt.Sprint("s", random.IntN(3)), kubernetes, "2.12.1", outcome, verdict, ""))
	}
	return results
}

func TestARunThatTriedNothingSaysSo(t *testing.T) {
	untried := &matrix.Results{Cells: []matrix.Cell{cellOf("s", "1.26.15", "2.4.0", matrix.NotRun, matrix.VerdictOK, "it requires KEDA >=2.7")}}
	for _, format := range textFormats() {
		assert.Contains(t, render(t, format, untried), "Nothing was tried", format)
		assert.NotContains(t, render(t, format, twoAnswersAnd("", untried.Cells...)), "Nothing was tried", format)
	}
	assert.Contains(t, render(t, "github", untried), "::error title=nothing was tried::")
}

func TestJUnitAgreesWithTheExitStatus(t *testing.T) {
	seen := map[int]int{}
	for seed := range uint64(1000) {
		results := randomCells(rand.New(rand.NewPCG(seed, 0)))
		document := parseJUnit(t, results)
		status := 0
		switch {
		case document.Failures > 0:
			status = 1
		case document.Errors > 0:
			status = 3
		}
		require.Equal(t, verdict.ExitStatus(results), status, "seed %d", seed)
		// Some CI systems read the totals, and others the test cases.
		require.Len(t, document.Failed, document.Failures, "seed %d", seed)
		require.Len(t, document.InError, document.Errors, "seed %d", seed)
		seen[status]++
	}
	for _, status := range []int{0, 1, 3} {
		assert.Greater(t, seen[status], 100, "too few results had status %d to prove anything", status)
	}
}
