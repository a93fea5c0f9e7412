package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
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

func TestAScenarioThatSawKEDACrashOnceHasBothOutcomes(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	created := trace.Event{State: &trace.State{Kind: "ScaledObject", HPA: &trace.HPA{Name: "h"}}}
	timedOut := trace.Event{Stop: &trace.Stop{Words: "too slow", TimedOut: true}}
	for name, test := range map[string]struct {
		otherTry    trace.Event
		unexplained bool
		network     cluster.Network
		want        matrix.Outcome
		repeats     []matrix.Outcome
	}{
		"a finding":              {created, true, cluster.IsolatedIfPossible, matrix.Flaky, []matrix.Outcome{matrix.Crash, matrix.Created}},
		"no finding":             {timedOut, true, cluster.IsolatedIfPossible, matrix.Inconclusive, nil},
		"a crash that came back": {created, false, cluster.IsolatedIfPossible, matrix.Crash, nil},
		"a user's object":        {created, true, cluster.Open, matrix.Inconclusive, nil},
	} {
		seen := trace.New("a", nil)
		seen.Add(test.otherTry)
		seen.Add(trace.Event{Crash: &trace.Crash{Component: "operator", Words: "panic: once", Unexplained: test.unexplained}})

		cell := (&Engine{redactor: redact.ForSecrets(nil), network: test.network}).cellOf(subjectOf("a", ""), pair, testbed.Setup{}, seen)
		assert.Equal(t, test.want, cell.Outcome, name)
		assert.Equal(t, test.repeats, cell.Evidence.Repeats, name)
		assert.Contains(t, cell.Message, "panic: once", name)
	}
}
