package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// maxBlocks is how many version ranges one outcome may list before a count reads better.
const maxBlocks = 3

// answers is what each square says about one subject. A square that did not run, was
// inconclusive or holds cells that disagree has no entry, and so no range can cover it.
type answers map[square]matrix.Outcome

// lostField takes the place of the outcome created where "works" would mislead.
const lostField matrix.Outcome = "lost-field"

// tally sorts the pairs of the results by what they say about one subject.
type tally struct {
	known                          answers
	disputed, unanswered, excluded int
}

func (x *index) tally(name string) tally {
	t := tally{known: answers{}}
	for at := range x.bySquare {
		cells := x.bySlot[slot{name, at}]
		if !slices.ContainsFunc(cells, func(cell *matrix.Cell) bool { return verdict.IsAnswer(*cell) }) {
			if len(cells) > 0 && worstState(cells) == verdict.NotApplicable {
				t.excluded++
			} else if !x.isIncompatible(at) {
				t.unanswered++
			}
			continue
		}
		switch cell := verdict.AnswerOf(cells, x.wantOf(cells[0])); {
		case cell == nil:
			t.disputed++
		case verdict.LosesField(*cell):
			t.known[at] = lostField
		default:
			t.known[at] = cell.Outcome
		}
	}
	return t
}

// sentence says where a subject has which outcome, and then what that leaves out.
func (x *index) sentence(name string) string {
	t := x.tally(name)
	clauses := x.outcomeClauses(name, t)
	switch {
	case len(clauses) == 0 && slices.Contains(caveatsOf(x.byName[name]...), verdict.UsesRemovedAPI):
		return "Uses a removed API; nothing else about it is checked."
	case len(clauses) == 0 && len(t.known) > 0:
		return "No compatible pair gave an answer."
	case len(clauses) == 0:
		return "No pair gave an answer."
	}
	if x.scalesDifferently(name) {
		clauses = append(clauses, "scales differently from pair to pair")
	}
	for _, caveat := range caveatsOf(x.byName[name]...) {
		if caveat != verdict.ScalesOtherwise || !x.scalesDifferently(name) {
			clauses = append(clauses, string(caveat))
		}
	}
	if n := x.pairsWith(name, unreadTriggers); n > 0 {
		clauses = append(clauses, triggerNotRead+" on "+plural(n, "pair"))
	}
	if n := x.pairsWith(name, missingLoads); n > 0 {
		clauses = append(clauses, loadWithoutCount+" on "+plural(n, "pair"))
	}
	if t.unanswered > 0 {
		clauses = append(clauses, plural(t.unanswered, "pair")+" gave no answer")
	}
	text := strings.Join(clauses, "; ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

// outcomeClauses names the versions of each outcome. The usual outcome comes last, as a count.
func (x *index) outcomeClauses(name string, t tally) []string {
	counts := lo.CountValues(lo.Values(t.known))
	delete(counts, matrix.Incompatible)
	usual := x.usualOutcome(name, counts)
	var clauses []string
	for _, outcome := range append(matrix.Findings(), lostField) {
		if counts[outcome] > 0 && outcome != usual {
			clauses = append(clauses, x.verb(name, outcome)+" "+x.where(t.known, outcome, counts[outcome]))
		}
	}
	if t.disputed > 0 {
		clauses = append(clauses, "has differing results on "+plural(t.disputed, "pair"))
	}
	switch n := counts[usual]; {
	case n > 0 && len(clauses) > 0:
		clauses = append(clauses, x.verb(name, usual)+" on "+plural(n, "other pair"))
	case n > 1:
		clauses = append(clauses, x.verb(name, usual)+" on "+t.allThatAnswered(n))
	case n == 1:
		clauses = append(clauses, x.verb(name, usual)+" "+x.where(t.known, usual, n))
	}
	return clauses
}

// allThatAnswered words n pairs with one outcome. It says "all" only if no other lacks an answer.
func (t tally) allThatAnswered(n int) string {
	switch {
	case t.unanswered > 0:
		return plural(n, "pair")
	case t.excluded > 0:
		return fmt.Sprintf("all %d compatible pairs that it applies to", n)
	}
	return fmt.Sprintf("all %d compatible pairs", n)
}

// usualOutcome is the only outcome or else the one that is as expected, if any is.
func (x *index) usualOutcome(name string, counts map[matrix.Outcome]int) matrix.Outcome {
	if len(counts) == 1 && counts[lostField] > 0 {
		return lostField
	}
	for _, cell := range x.byName[name] {
		if counts[cell.Outcome] > 0 && (len(counts) == 1 || stateOf(cell).IsAsExpected()) {
			return cell.Outcome
		}
	}
	return ""
}

var verbs = map[matrix.Outcome]string{
	matrix.Crash:    "crashes KEDA",
	matrix.Rejected: "is rejected",
	matrix.Error:    "fails in the operator",
	matrix.Loop:     "loops",
	matrix.Wrong:    "does the wrong thing",
	matrix.Deleted:  "is deleted cleanly",
	matrix.NoHPA:    "gets no HPA",
	lostField:       "loses a field",
}

func (x *index) verb(name string, outcome matrix.Outcome) string {
	if outcome == matrix.Created {
		return createdVerb(x.byName[name])
	}
	return verbs[outcome]
}

// createdVerb avoids "works" where that would mislead: an HPA can itself be the fault, as for a
// paused object, and what was not read was never seen to scale.
func createdVerb(cells []*matrix.Cell) string {
	verb := "works"
	for _, cell := range cells {
		switch {
		case cell.Outcome != matrix.Created, stateOf(cell) == verdict.OK:
		case stateOf(cell) == verdict.NotRead, scalingtext.UnitOf(cell) == scalingtext.Jobs:
			verb = "is accepted"
		default:
			return "gets an HPA"
		}
	}
	return verb
}

// where names the versions that have an outcome, or counts their pairs if that would be too long.
func (x *index) where(known answers, outcome matrix.Outcome, pairs int) string {
	blocks := x.cover(known, outcome)
	if len(blocks) > maxBlocks {
		return "on " + plural(pairs, "pair")
	}
	var places []string
	caveat := ""
	for _, b := range blocks {
		minors := joinWithAnd(x.rows.ranges(b.minors))
		releases := joinWithAnd(x.columns.ranges(b.releases))
		places = append(places, fmt.Sprintf("on Kubernetes %s with KEDA %s", minors, releases))
		if !known.allIn(b, outcome) {
			caveat = " (incompatible pairs aside)"
		}
	}
	return strings.Join(places, ", and ") + caveat
}

// block is every pair of some Kubernetes minors with some KEDA versions.
type block struct{ minors, releases []matrix.Version }

// cover gathers the squares with an outcome into few blocks. A block may take in incompatible
// squares, without which the grid's corners would cut every range into steps.
func (x *index) cover(known answers, outcome matrix.Outcome) []block {
	var blocks []block
columns:
	for _, keda := range x.columns.versions {
		minors := filter(x.rows.versions, func(minor matrix.Version) bool { return known[square{minor, keda}] == outcome })
		if len(minors) == 0 {
			continue
		}
		for i, b := range blocks {
			grown := block{lo.Union(b.minors, minors), append(slices.Clone(b.releases), keda)}
			if known.allIn(grown, outcome, matrix.Incompatible) {
				blocks[i] = grown
				continue columns
			}
		}
		blocks = append(blocks, block{minors, []matrix.Version{keda}})
	}
	return blocks
}

func (a answers) allIn(b block, outcomes ...matrix.Outcome) bool {
	for _, minor := range b.minors {
		for _, keda := range b.releases {
			if !slices.Contains(outcomes, a[square{minor, keda}]) {
				return false
			}
		}
	}
	return true
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func joinWithAnd(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
