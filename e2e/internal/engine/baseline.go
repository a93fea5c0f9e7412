package engine

import (
	"regexp"
	"slices"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/keda-compat/keda-compat/matrix"
)

// baseline is an earlier check, whose problems fail no later one.
type baseline struct {
	byObject map[string][]matrix.Cell
	failOn   []string
}

// UseBaseline makes a check of the input accept what Options.Baseline shows, if there is one.
func (e *Engine) UseBaseline(input *Input) {
	if e.Baseline != nil {
		e.baseline = newBaseline(e.Baseline, input.request.FailOn)
	}
}

func newBaseline(results *matrix.Results, failOn []string) *baseline {
	b := &baseline{byObject: map[string][]matrix.Cell{}, failOn: failOn}
	for _, cell := range results.Cells {
		b.byObject[cell.Scenario] = append(b.byObject[cell.Scenario], cell)
	}
	return b
}

// applyTo has the baseline, which may be nil, follow each verdict on the subjects.
func (b *baseline) applyTo(subjects []*subject) {
	for _, s := range subjects {
		expect := s.expect
		s.expect = func(cell *matrix.Cell) {
			expect(cell)
			b.judge(cell, s.unplayed != "")
		}
	}
}

// judge changes the verdict of a cell that fails only as it did in the baseline.
// A cell is unplayed if it follows from the input alone.
func (b *baseline) judge(cell *matrix.Cell, isUnplayed bool) {
	cell.Accepted = b != nil && fails(cell.Verdict) && b.shows(*cell, isUnplayed)
	if cell.Accepted {
		cell.Verdict = matrix.VerdictKnownIssue
	}
}

func fails(verdict matrix.Verdict) bool {
	return verdict == matrix.VerdictUnexpected || verdict == matrix.VerdictInconclusive
}

// shows compares on the cell's own pair. On a pair that the baseline lacks, a problem is old only
// if the object had it on every pair.
func (b *baseline) shows(cell matrix.Cell, isUnplayed bool) bool {
	all := slices.DeleteFunc(slices.Clone(b.byObject[cell.Scenario]), func(earlier matrix.Cell) bool { return !isUnplayed && !isAnswer(earlier) })
	covers := func(earlier matrix.Cell) bool { return b.covers(earlier, cell) }
	samePair := onPairOf(cell, all)
	if len(samePair) > 0 {
		return slices.ContainsFunc(samePair, covers)
	}
	return len(all) > 0 && !slices.ContainsFunc(all, func(earlier matrix.Cell) bool { return !covers(earlier) })
}

func onPairOf(cell matrix.Cell, cells []matrix.Cell) []matrix.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(earlier matrix.Cell) bool {
		return earlier.Kubernetes.Minor() != cell.Kubernetes.Minor() || earlier.KEDA.Minor() != cell.KEDA.Minor()
	})
}

// covers reports whether an earlier cell has all that makes a cell fail.
func (b *baseline) covers(earlier, cell matrix.Cell) bool {
	for _, warning := range cell.Warnings {
		if slices.Contains(b.failOn, string(warning)) && !sameWarning(earlier, cell, warning) {
			return false
		}
	}
	cell.Warnings = nil
	return !fails(gateVerdict(cell, b.failOn)) || sameOutcome(earlier, cell)
}

func sameOutcome(earlier, cell matrix.Cell) bool {
	reason := verdict.ReasonOf(cell)
	switch {
	case reason.LacksServerOrCredential():
		// A driver has many ways to say that its server is absent.
		return verdict.ReasonOf(earlier) == reason && slices.EqualFunc(earlier.Triggers, cell.Triggers, func(a, b matrix.Trigger) bool { return a.Type == b.Type })
	// A cluster or a KEDA that failed is never passed over.
	case earlier.Outcome != cell.Outcome, cell.Outcome == matrix.Inconclusive, cell.Outcome == matrix.Flaky, reason == verdict.CrashedAtStart:
		return false
	}
	was, is := withoutNumbers(earlier.Message), withoutNumbers(cell.Message)
	// A signature leaves out what is quoted, which tells one missing key from another.
	return was == is || cell.Signature != "" && earlier.Signature == cell.Signature && slices.Equal(quoted.FindAllString(was, -1), quoted.FindAllString(is, -1))
}

func sameWarning(earlier, cell matrix.Cell, warning matrix.Warning) bool {
	if !slices.Contains(earlier.Warnings, warning) || warning == matrix.ScalingDiffers && !slices.Equal(earlier.Scaling, cell.Scaling) {
		return false
	}
	return !slices.ContainsFunc(cell.Evidence.Quotes, func(quote matrix.Quote) bool {
		return quote.Warning == warning && !slices.ContainsFunc(earlier.Evidence.Quotes, func(old matrix.Quote) bool {
			return old.Warning == warning && withoutNumbers(old.Text) == withoutNumbers(quote.Text)
		})
	})
}

var (
	quoted = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`")
	digits = regexp.MustCompile(`\d+`)
)

// withoutNumbers takes out ports, addresses and times, which differ from run to run.
func withoutNumbers(text string) string { return digits.ReplaceAllString(text, "0") }

// advise says when the baseline, which may be nil, no longer fits a run's cells.
func (b *baseline) advise(cells []matrix.Cell, say func(format string, args ...any)) {
	if b == nil {
		return
	}
	if !slices.ContainsFunc(cells, func(cell matrix.Cell) bool { return b.byObject[cell.Scenario] != nil }) {
		say("notice: the baseline holds none of these objects, so it accepts nothing")
	}
	for _, cell := range cells {
		earlier := onPairOf(cell, b.byObject[cell.Scenario])
		wasBroken := len(earlier) > 0 && !slices.ContainsFunc(earlier, func(old matrix.Cell) bool { return !verdict.ReasonOf(old).IsBroken() })
		if wasBroken && verdict.ReasonOf(cell).IsFine() {
			say("notice: %s is fine on %s/%s now; renew the baseline, which would still accept its old problem", cell.Scenario, cell.Kubernetes.Minor(), cell.KEDA)
		}
	}
}
