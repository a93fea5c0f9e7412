package judge

import (
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// withContradictions fails an object that its own input contradicts. If KEDA has failed on it too,
// that outcome stays, and the contradiction says why.
func withContradictions(judgement Judgement, contradictions []trace.Contradiction) Judgement {
	if len(contradictions) == 0 {
		return judgement
	}
	text := strings.Join(lo.Map(contradictions, func(c trace.Contradiction, _ int) string { return c.Text }), ". Also, ")
	switch {
	case judgement.Outcome == matrix.Rejected, judgement.Outcome == matrix.Error:
		judgement.Explanation = text + ". On the cluster: " + judgement.Explanation
	case judgement.Reason.IsFine(), judgement.Reason.LacksServerOrCredential():
		judgement.Reason = verdict.BrokenReference
		if lo.EveryBy(contradictions, func(c trace.Contradiction) bool { return c.IsMisspeltKey }) {
			judgement.Reason = verdict.MisspeltKey
		}
		judgement.Outcome = judgement.Reason.Outcome()
		judgement.Explanation = text
		judgement.Quote = ""
	}
	return judgement
}
