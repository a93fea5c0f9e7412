package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestHidingSecretsChangesNoDecision(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	object := subjectOf("a", "")
	gate, err := verdict.NewGate([]string{"error"})
	assert.NoError(t, err)
	object.expect = gate.Decide
	seen := trace.New("a", nil)
	seen.Add(trace.Event{Reconciles: &trace.Reconciles{Failures: &trace.Failures{Error: "read tcp 127.0.0.1:1: connection refused"}}})

	cell := (&Engine{redactor: redact.ForSecrets([]string{"read", "connection refused"})}).cellOf(object, pair, testbed.Setup{}, seen)
	assert.Equal(t, matrix.VerdictKnownIssue, cell.Verdict)
	assert.Regexp(t, `KEDA read it, .*: REDACTED tcp 127.0.0.1:1: REDACTED$`, cell.Message)
}
