package judge

import (
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// warningsAsWritten returns the grounds for warnings about how a checked object is written.
// A scenario gets none, as it is often written oddly on purpose.
func (f facts) warningsAsWritten() []matrix.Quote {
	if f.triggers == nil || f.fault != "" {
		return nil
	}
	var grounds []matrix.Quote
	for _, admission := range f.admissions {
		for _, text := range admission.Warnings {
			grounds = append(grounds, matrix.Quote{From: fromAPIServer, Text: text, Warning: matrix.AdmissionWarning})
		}
	}
	for _, trigger := range f.triggers {
		for _, address := range trigger.StandIn {
			if !strings.Contains(address, ".") {
				text := address + " has no dot, so in a real cluster KEDA looks for it in its own namespace; add yours, as in NAME.NAMESPACE"
				grounds = append(grounds, matrix.Quote{From: fromSuite, Text: text, Warning: matrix.ShortHostName})
			}
		}
	}
	for _, key := range f.unreadKeys() {
		grounds = append(grounds, matrix.Quote{From: fromOperator, Text: key.Words, Warning: matrix.UnreadKey, Key: key.Key})
	}
	return grounds
}
