package engine

import (
	"math"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/matrix"
)

const interrupted = "the run was interrupted"

// subject is a scenario to play on each pair, with what is expected of its cells.
type subject struct {
	followup.Object
	// supplied says what was made up because the input lacks it.
	supplied []string
	// hasRealSecrets is set if the steps hold secrets that are not disguised.
	hasRealSecrets bool
	// unplayed is set for one that no cluster gets, and is the message of its cells.
	unplayed string
	// expect sets the verdict. It never changes the outcome.
	expect func(cell *matrix.Cell)
}

func (e *Engine) blankCell(s *subject, pair matrix.Pair) matrix.Cell {
	return matrix.Cell{
		Scenario: s.Name, Kubernetes: e.backend.Patch(pair), KEDA: pair.KEDA.Version, Backend: e.backend.Name, Source: e.backend.Source,
		Warnings: []matrix.Warning{}, Supplied: s.supplied, Fingerprint: e.fingerprint(s, pair),
	}
}

func (e *Engine) notRun(s *subject, pair matrix.Pair, reason string) matrix.Cell {
	cell := e.blankCell(s, pair)
	cell.Outcome, cell.Message, cell.Time = matrix.NotRun, reason, time.Now().UTC().Truncate(time.Second)
	s.expect(&cell)
	return cell
}

// cellOf judges a trace. Secrets are hidden only after all is decided, and only in the cluster's words.
func (e *Engine) cellOf(s *subject, pair matrix.Pair, setup testbed.Setup, seen *trace.Trace) matrix.Cell {
	if seen == nil {
		return e.notRun(s, pair, interrupted)
	}
	finding, hide := judge.Judge(seen), e.redactor.String
	cell := e.blankCell(s, pair)
	cell.Logs, cell.Components, cell.Bumps = setup.Logs, setup.Components, setup.Bumps
	cell.Time, cell.Seconds = seen.Start.UTC().Truncate(time.Second), math.Round(seen.Events[len(seen.Events)-1].Seconds*100)/100
	cell.Outcome, cell.Reason, cell.Warnings = finding.Outcome, string(finding.Reason), finding.Warnings
	cell.Message, cell.Evidence = finding.Explanation+finding.Quote, finding.Evidence
	cell.Problem, cell.Resembles = explain.Resemblance(e.builtIns, s.Scenario.Scenario, cell)

	finding.Quote = hide(finding.Quote)
	cell.Message, cell.Signature, cell.Evidence = finding.Explanation+finding.Quote, finding.Signature(), finding.Evidence
	cell.Triggers, cell.Scaling, cell.Supplied = finding.Triggers, finding.Scaling, slices.Clone(s.supplied)
	for _, supplied := range finding.Supplied {
		cell.Supplied = append(cell.Supplied, hide(supplied))
	}
	for i, trigger := range cell.Triggers {
		cell.Triggers[i].Request, cell.Triggers[i].Why = hide(trigger.Request), hide(trigger.Why)
	}
	for _, missing := range finding.MissingLoads {
		cell.MissingLoads = append(cell.MissingLoads, matrix.MissingLoad{Load: missing.Load, Why: hide(missing.Why)})
	}
	cell.Evidence.HPA = trace.RewriteJSON(cell.Evidence.HPA, hide)
	for i, quote := range cell.Evidence.Quotes {
		cell.Evidence.Quotes[i].Text = hide(quote.Text)
	}
	for i, d := range cell.Evidence.Differences {
		cell.Evidence.Differences[i].Sent, cell.Evidence.Differences[i].Stored = hide(d.Sent), hide(d.Stored)
	}
	s.expect(&cell)
	return cell
}
