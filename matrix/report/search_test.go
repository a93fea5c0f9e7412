package report_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

const cannotRun = "KEDA cannot run on this Kubernetes at all"

// searchCase is a text, and what the command and the page must both find in the published run.
type searchCase struct {
	Text string
	// Repeat, if set, is how many lines of it there are. Each gets its number for NUMBER.
	Repeat int
	// Matches are all that match, in any order. ByWords are some of those that only share words.
	Matches, ByWords []string
	Says             string
}

func (c searchCase) text() string {
	var lines []string
	for i := range max(c.Repeat, 1) {
		lines = append(lines, strings.ReplaceAll(c.Text, "NUMBER", fmt.Sprint(i)))
	}
	return strings.Join(lines, "\n")
}

func searchCases(t *testing.T) []searchCase {
	text, err := os.ReadFile("testdata/search.json")
	require.NoError(t, err)
	var file struct {
		Cases     []searchCase
		Unrelated []string
	}
	require.NoError(t, json.Unmarshal(text, &file))
	require.GreaterOrEqual(t, len(file.Unrelated), 40)
	for _, message := range file.Unrelated {
		file.Cases = append(file.Cases, searchCase{Text: message, Says: "keda-compat check"})
	}
	return file.Cases
}

// recordedMessages maps each message in which the cluster shows a problem's own symptom to that problem.
func recordedMessages(results *matrix.Results) map[string][]string {
	messages := map[string][]string{}
	for _, cell := range results.Cells {
		name := cmp.Or(cell.Problem, cell.Scenario)
		problem := results.ProblemNamed(name)
		isQuoted := cell.Outcome == matrix.Rejected || cell.Outcome == matrix.Error
		switch {
		case cell.Outcome == matrix.Incompatible:
			messages[cell.Message] = []string{cannotRun}
		case isQuoted && cell.Verdict == matrix.VerdictKnownIssue && len(problem.Symptoms)+len(problem.Patterns) > 0 && !slices.Contains(messages[cell.Message], name):
			messages[cell.Message] = append(messages[cell.Message], name)
		}
	}
	return messages
}

// inAnotherCluster gives a recorded message a user's names and numbers.
func inAnotherCluster(message string) string {
	return strings.NewReplacer(`"app"`, `"invoice-worker"`, "'app'", "'billing'", "keda-hpa-app", "keda-hpa-billing", "[0]", "[2]", "18000", "7200", "=5", "=12", "container main", "container web").Replace(message)
}

func explained(t *testing.T, explain func(io.Writer, string) (bool, error), text string) (output string, matches, byWords []string) {
	var out strings.Builder
	found, err := explain(&out, text)
	require.NoError(t, err)
	for _, line := range regexp.MustCompile(`(?m)^(▲|\?) ([^:(\n]*[^:(\n ])`).FindAllStringSubmatch(out.String(), -1) {
		if line[1] == "▲" {
			matches = append(matches, line[2])
		} else {
			byWords = append(byWords, line[2])
		}
	}
	require.Equal(t, matches != nil, found)
	return strings.Join(strings.Fields(out.String()), " "), matches, byWords
}

// someRows keeps these tests quick: each search indexes the results anew. The page's tests take all rows.
func someRows(results *matrix.Results) *matrix.Results {
	results.Cells = slices.DeleteFunc(results.Cells, func(cell matrix.Cell) bool {
		return !slices.Contains([]matrix.Version{"1.22", "1.26"}, cell.Kubernetes.Minor())
	})
	return results
}

func TestSearchCases(t *testing.T) {
	explain := report.Explainer(someRows(published(t)))
	for _, c := range searchCases(t) {
		output, matches, byWords := explained(t, explain, c.text())
		assert.ElementsMatch(t, c.Matches, matches, c.Text)
		assert.Subset(t, byWords, c.ByWords, c.Text)
		assert.Contains(t, output, c.Says, c.Text)
	}
}

func TestAnErrorWithAKnownCauseMatchesNoOtherProblem(t *testing.T) {
	text, err := os.ReadFile("testdata/explored.json")
	require.NoError(t, err)
	var file struct{ Errors []searchCase }
	require.NoError(t, json.Unmarshal(text, &file))
	require.Greater(t, len(file.Errors), 200)
	explain := report.Explainer(published(t))
	for _, c := range file.Errors {
		output, matches, _ := explained(t, explain, c.Text)
		assert.ElementsMatch(t, c.Matches, matches, c.Text)
		assert.Contains(t, output, c.Says, c.Text)
	}
}

func TestEachProblemsSymptomMatchesWhatWasRecorded(t *testing.T) {
	results := published(t)
	explain := report.Explainer(results)
	messages := recordedMessages(results)
	require.Greater(t, len(messages), 40)
	for message, names := range messages {
		line, err := json.Marshal(map[string]string{"level": "error", "ts": "2026-03-04T05:06:07Z", "msg": "Reconciler error", "error": inAnotherCluster(message)})
		require.NoError(t, err)
		_, matches, _ := explained(t, explain, string(line))
		assert.NotEmpty(t, matches, message)
		assert.Subset(t, matches, names, message)
	}
}

func TestTheRepeatsOfALogAreGrouped(t *testing.T) {
	known := searchCase{Text: "2026-03-04T05:06:0NUMBERZ\tERROR\tReconciler error\t{\"name\": \"app-NUMBER\", \"error\": \"MinReplicaCount=9NUMBER must be less than MaxReplicaCount=4\"}", Repeat: 3}
	unknown := searchCase{Text: `{"level":"error","msg":"Reconciler error","error":"dial tcp 10.0.0.NUMBER:5672: connect: connection refused"}`, Repeat: 7}
	output, matches, _ := explained(t, report.Explainer(someRows(published(t))), known.text()+"\n"+unknown.text())
	assert.Equal(t, []string{"min-above-max"}, matches)
	assert.Contains(t, output, "(3 times)")
	assert.True(t, strings.HasSuffix(output, "match no known problem: 7 × dial tcp 10.0.0.0:5672: connect: connection refused"), output)
}

func TestOneProblemIsOneMatch(t *testing.T) {
	results := someRows(published(t))
	twoWordings := "MinReplicaCount=9 must be less than MaxReplicaCount=4\n" +
		`schema: ScaledObject.keda.sh "web" is invalid: spec: Invalid value: "object": minReplicaCount must be less than or equal to maxReplicaCount`
	output, matches, _ := explained(t, report.Explainer(results), twoWordings)
	assert.Equal(t, []string{"min-above-max"}, matches)
	assert.Contains(t, output, "(2 times)")

	output, matches, _ = explained(t, report.Explainer(results), "error parsing cpu metadata: scaler cpu info: The 'type' setting is DEPRECATED and is removed in v2.18 - Use 'metricType' instead.")
	assert.Equal(t, []string{"cpu-metadata-type"}, matches)
	assert.Contains(t, output, "shown by cpu-metadata-type and cpu-value")
}

func TestHostileTextInAnExplanationStaysText(t *testing.T) {
	results := hostileRun("", 1)
	results.Problems = map[string]matrix.Problem{hostile: {Cause: hostile, Signs: matrix.Signs{Symptoms: []string{hostile}, UsualCause: hostile}}}
	output, matches, _ := explained(t, report.Explainer(results), hostile+"\nERROR \x1b[2J ::error::\n")
	assert.NotEmpty(t, matches)
	assert.NotRegexp(t, "[\x1b\u202e]| ::error", output)
}
