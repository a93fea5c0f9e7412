package scenariofile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/verdict/signature"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// A piece of a message with fewer words, such as "invalid syntax", fits too many faults.
const symptomWords = 3

// skippedRules is what the API server adds to any refusal by a schema that also has CEL rules.
const skippedRules = ", <nil>: Invalid value"

// WithKnown makes the findings among a scenario's cells its known issues, on their very pairs. The
// cells that have the wanted outcome give its reasons. Secrets must be hidden in the cells already.
func WithKnown(scenario scenarios.Scenario, cells []matrix.Cell) scenarios.Scenario {
	scenario.Known = nil
	scenario.WantReason = nil
	scenario.WantSymptom = nil
	scenario.Alone = false
	for _, cell := range cells {
		switch {
		case cell.Outcome == matrix.Incompatible || !verdict.IsFinding(cell.Outcome):
		case cell.Outcome == scenario.Want:
			scenario.WantReason = including(scenario.WantReason, cell.Reason)
			scenario.WantSymptom = including(scenario.WantSymptom, symptomOf(cell))
		default:
			addKnown(&scenario, cell)
		}
	}
	return scenario
}

func addKnown(scenario *scenarios.Scenario, cell matrix.Cell) {
	// The patch of Kubernetes depends on the backend and the source.
	kubernetes := matrix.Range(cell.Kubernetes.Minor())
	release, _, _ := strings.Cut(string(cell.KEDA), "+")
	i := slices.IndexFunc(scenario.Known, func(known scenarios.Known) bool {
		return known.Kubernetes == kubernetes && known.KEDA == matrix.Range(release) && known.Outcome == cell.Outcome
	})
	if i < 0 {
		i = len(scenario.Known)
		scenario.Known = append(scenario.Known, scenarios.Known{Kubernetes: kubernetes, KEDA: matrix.Range(release), Outcome: cell.Outcome})
	}
	known := &scenario.Known[i]
	known.Reason = including(known.Reason, cell.Reason)
	known.Symptom = including(known.Symptom, symptomOf(cell))
	if cell.Outcome == matrix.Crash {
		scenario.Alone = true
	}
}

func including(alternatives scenarios.AnyOf, text string) scenarios.AnyOf {
	if text == "" || slices.Contains(alternatives, text) {
		return alternatives
	}
	return append(alternatives, text)
}

// symptomOf picks a piece of a problem's message that a replay will print too. That rules out names,
// numbers, addresses, secrets, and the namespace, since a scenario runs in one of its own.
func symptomOf(cell matrix.Cell) string {
	_, words, _ := strings.Cut(cell.Signature, ": ")
	words, _, _ = strings.Cut(words, skippedRules)
	breaks := []string{": ", signature.Blank, matrix.Redacted}
	if namespace, _, isObject := strings.Cut(cell.Scenario, "/"); isObject {
		breaks = append(breaks, `\b`+regexp.QuoteMeta(namespace)+`\b`)
	}
	pieces := regexp.MustCompile(strings.Join(breaks, "|")).Split(words, -1)
	// The end of a chain of errors tells the most.
	for _, piece := range slices.Backward(pieces) {
		piece = strings.Trim(piece, " ,.:;=")
		if len(strings.Fields(piece)) >= symptomWords && strings.Contains(cell.Message, piece) {
			return piece
		}
	}
	return ""
}
