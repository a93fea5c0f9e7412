// Package judge turns a trace into an outcome, a reason and a signature. It is pure: it has no
// cluster, clock, version or expectation. All that reads the meaning of an error is here.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Judgement is an outcome with its grounds.
type Judgement struct {
	Outcome matrix.Outcome
	Reason  verdict.Reason
	// The message is the Explanation and then the Quote. Only the Quote comes from the cluster, and can hold a secret.
	Explanation, Quote string
	Warnings           []matrix.Warning
	Evidence           matrix.Evidence
	// Supplied says what was played or made up in place of servers, pods and values.
	Supplied []string
	// RestsOnMadeUp is set if the run that counts had made-up values.
	RestsOnMadeUp bool

	// These are set only for a checked object.
	Triggers     []matrix.Trigger
	Scaling      []matrix.LoadStep
	MissingLoads []matrix.MissingLoad
	// Timelines holds those that were asked for and ran to their end. NoTimeline says why another did not.
	Timelines  []matrix.Timeline
	NoTimeline string
}

// Message is what the judgement's cell says.
func (j Judgement) Message() string { return j.Explanation + j.Quote }

// Cell holds just what tells one result from another. It has no pair, verdict, warnings or evidence.
func (j Judgement) Cell() matrix.Cell {
	return matrix.Cell{Outcome: j.Outcome, Reason: string(j.Reason), Message: j.Message(), Signature: j.Signature()}
}

// Signature is a problem with its names, numbers and addresses taken out. It is empty for any other finding.
func (j Judgement) Signature() string {
	if !j.Reason.IsBroken() {
		return ""
	}
	return verdict.Signature(j.Reason, cmp.Or(j.Quote, j.Explanation))
}

// Judge says what a trace means, together with the follow-up runs that it holds.
func Judge(t *trace.Trace) Judgement {
	f := gather(t)
	judgement := f.judgementOf(f.decide())
	switch {
	case f.withoutStandIns != nil:
		judgement = f.withoutTheStandIns(judgement)
	case judgement.Reason.IsFine() || judgement.Reason.LacksServerOrCredential():
		judgement = f.withLoad(f.withVariations(judgement))
	default:
		judgement = f.withLoad(judgement)
	}
	judgement = withContradictions(judgement, t.Contradictions)
	judgement.MissingLoads = f.missingLoads(judgement)
	judgement.warn(f.warningsAsWritten())
	judgement.warn(crashWithMadeUp(t, judgement))
	return judgement
}

// judgementOf adds the evidence and the warnings to a decision.
func (f facts) judgementOf(d decision) Judgement {
	judgement := Judgement{
		Outcome:     d.reason.Outcome(),
		Reason:      d.reason,
		Explanation: d.explanation,
		Quote:       d.quote,
		Warnings:    []matrix.Warning{},
	}
	if d.evidence.From != "" {
		judgement.Evidence.Quotes = []matrix.Quote{d.evidence}
	}
	// Whatever was seen on a dying cluster may be wrong.
	if d.reason == verdict.ClusterFault {
		return judgement
	}
	judgement.Evidence.Writes = f.writes
	for _, count := range f.replicas {
		judgement.Evidence.Replicas = append(judgement.Evidence.Replicas, matrix.ReplicaCount(count))
	}
	if hpa := f.hpa(); hpa != nil {
		judgement.Evidence.HPA = hpa.Spec
	}
	judgement.warn(f.warnings(judgement.Outcome))
	if d.reason == verdict.HPARewritten || slices.Contains(judgement.Warnings, matrix.RedundantUpdate) {
		judgement.Evidence.Differences = lastWrite(f.state)
	}
	return judgement
}

// withVariations lets a fault that shows once some triggers are out of the way stand for the object.
func (f facts) withVariations(own Judgement) Judgement {
	for _, variation := range f.variations {
		other := Judge(&variation.Trace)
		other.Explanation = fmt.Sprintf("tried without %s: %s", strings.Join(variation.Replaced, " and "), other.Explanation)
		switch {
		// The API server admitted the object itself, so a refusal is of the variation alone.
		case other.Outcome == matrix.Rejected:
		case other.Reason.IsBroken():
			// The variation's HPA is not the object's.
			other.Evidence.HPA = own.Evidence.HPA
			other.warn(own.Evidence.Quotes)
			return other
		// A CI gate may tolerate absent servers, but must not pass triggers that nobody has tried.
		case other.Outcome == matrix.Inconclusive && !other.Reason.LacksServerOrCredential():
			own.Outcome = other.Outcome
			own.Reason = other.Reason
			own.Explanation = other.Explanation
			own.Quote = other.Quote
		}
	}
	return own
}
