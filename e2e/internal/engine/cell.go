package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/e2e/internal/play"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const interrupted = "the run was interrupted"

// trial is a scenario to play on each pair, and the way to judge its cells.
type trial struct {
	scenario           *scenarios.Scenario
	namespace, shownAs string
	missingCredentials []string
	// judge sets the verdict. It never changes the outcome.
	judge func(cell *matrix.Cell)
}

func partsOf(trials []*trial) []*play.Part {
	parts := make([]*play.Part, len(trials))
	for i, t := range trials {
		parts[i] = &play.Part{Scenario: t.scenario, Namespace: t.namespace, ShownAs: t.shownAs, MissingCredentials: t.missingCredentials}
	}
	return parts
}

func failAll(parts []*play.Part, err error) {
	for _, part := range parts {
		part.Done, part.Evidence = true, play.Unready(err)
	}
}

func (e *Engine) cellsOf(parts []*play.Part, blank matrix.Cell) []matrix.Cell {
	cells := make([]matrix.Cell, len(parts))
	for i, part := range parts {
		if !part.Done {
			cells[i] = notRun(blank, part.Scenario.Name, interrupted)
			continue
		}
		cell, finding := blank, observe.Decide(part.Evidence)
		cell.Scenario, cell.Outcome, cell.Warnings, cell.Evidence = part.Scenario.Name, finding.Outcome, finding.Warnings, finding.Evidence
		cell.Time, cell.Seconds = cmp.Or(part.Start, time.Now()).UTC().Truncate(time.Second), math.Round(part.Duration.Seconds()*100)/100
		cell.Message = e.redactor.String(finding.Message)
		e.hideSecrets(&cell.Evidence)
		cells[i] = cell
	}
	return cells
}

func (e *Engine) hideSecrets(evidence *matrix.Evidence) {
	for i, quote := range evidence.Quotes {
		evidence.Quotes[i].Text = e.redactor.String(quote.Text)
	}
	for i, d := range evidence.Differences {
		evidence.Differences[i].Sent, evidence.Differences[i].Stored = e.redactor.String(d.Sent), e.redactor.String(d.Stored)
	}
	// A secret that is a number leaves no valid JSON behind.
	if evidence.HPA = []byte(e.redactor.String(string(evidence.HPA))); !json.Valid(evidence.HPA) {
		evidence.HPA = nil
	}
}

func notRun(blank matrix.Cell, scenario, reason string) matrix.Cell {
	blank.Scenario, blank.Outcome, blank.Message, blank.Time = scenario, matrix.NotRun, reason, time.Now().UTC().Truncate(time.Second)
	return blank
}

func isFinding(outcome matrix.Outcome) bool { return slices.Contains(matrix.Findings(), outcome) }

// agree returns the cell of the first repeat, marked flaky if another came out otherwise.
func agree(repeats []matrix.Cell) matrix.Cell {
	cell := repeats[0]
	var outcomes []matrix.Outcome
	for _, repeat := range repeats {
		if repeat.Outcome == matrix.NotRun {
			return repeat
		}
		outcomes = append(outcomes, repeat.Outcome)
	}
	if odd := slices.IndexFunc(outcomes, func(o matrix.Outcome) bool { return o != cell.Outcome }); odd >= 0 {
		cell.Message = fmt.Sprintf("repeats disagree: the first was %s (%s), and number %d was %s (%s)", cell.Outcome, cell.Message, odd+1, outcomes[odd], repeats[odd].Message)
		cell.Outcome, cell.Evidence.Repeats = matrix.Flaky, outcomes
	}
	return cell
}

// fingerprint covers all that can change an outcome. Expectations cannot, so they are left out.
func (e *Engine) fingerprint(t *trial, pair matrix.Pair) string {
	digest := sha256.New()
	// These types hold nothing that JSON cannot.
	_ = json.NewEncoder(digest).Encode([]any{t.scenario.Steps, t.scenario.Subject, t.scenario.Requires,
		e.versionOf(pair), pair.KEDA.Version, pair.KEDA.Programs, pair.KEDA.Bumps, e.Backend, e.Source, e.Repeat})
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}
