package report

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// answers is what each square says about one scenario. A square that did not run, was
// inconclusive or holds cells that disagree has no entry, and so no range can cover it.
type answers map[square]matrix.Outcome

// lostField stands in for the outcome created where "works" would mislead.
const lostField matrix.Outcome = "lost-field"

// tally sorts the pairs of the results by what they say about one scenario.
type tally struct {
	known                          answers
	disputed, unanswered, excluded int
}

func (x *index) tally(name string) tally {
	t := tally{known: answers{}}
	for at := range x.bySquare {
		present := x.bySlot[slot{name, at}]
		cells := withoutExcluded(present)
		answered := slices.ContainsFunc(cells, isAnswer)
		switch {
		case len(present) > 0 && len(cells) == 0:
			t.excluded++
		case answered && len(distinct(cells, func(cell *matrix.Cell) string { return string(cell.Outcome) })) > 1:
			t.disputed++
		case answered && losesField(cells[0]):
			t.known[at] = lostField
		case answered:
			t.known[at] = cells[0].Outcome
		case !x.isIncompatible(at):
			t.unanswered++
		}
	}
	return t
}

func isAnswer(cell *matrix.Cell) bool {
	return slices.Contains(matrix.Findings(), cell.Outcome) && cell.Verdict != matrix.VerdictInconclusive
}

func withoutExcluded(cells []*matrix.Cell) []*matrix.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(cell *matrix.Cell) bool { return stateOf(cell) == excluded })
}

// isIncompatible reports whether all that was tried on a pair found that KEDA cannot run there.
// No scenario owes an answer on such a pair.
func (x *index) isIncompatible(at square) bool {
	tried := slices.DeleteFunc(slices.Clone(x.bySquare[at]), func(cell *matrix.Cell) bool { return cell.Outcome == matrix.NotRun })
	return len(tried) > 0 && !slices.ContainsFunc(tried, func(cell *matrix.Cell) bool { return cell.Outcome != matrix.Incompatible })
}

// objectState sums up a checked object. It is ok only if no pair owes an answer, which its cells
// cannot tell alone: they leave out the pairs that were blocked or that lack it.
func (x *index) objectState(cells []*matrix.Cell) state {
	s := worst(cells)
	if s.isExpected() && x.tally(cells[0].Scenario).unanswered > 0 {
		return inconclusive
	}
	return s
}
