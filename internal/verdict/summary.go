package verdict

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// WorstFirst lists every state, in the order in which a reader should hear of them.
func WorstFirst() []State {
	return []State{Unexpected, KnownIssue, Incompatible, Inconclusive, NotRun, NotRead, OK, NotApplicable}
}

// Rank is a state's position in WorstFirst.
func (s State) Rank() int { return slices.Index(WorstFirst(), s) }

// IsAsExpected reports whether nothing was found wrong, whether or not everything was read.
func (s State) IsAsExpected() bool { return s == OK || s == NotRead }

// NeedsAttention reports whether a cell is a surprise, or lacks the answer that it should have.
func (s State) NeedsAttention() bool { return s == Unexpected || s == Inconclusive || s == NotRun }

// WasTried reports whether a cell in this state was played on a KEDA that runs.
func (s State) WasTried() bool { return s != Incompatible && s != NotRun && s != NotApplicable }

// StateOverPairs sums up an object by its worst cell. It is not as expected while any pair that it
// should have an answer on has none.
func StateOverPairs(cells []*matrix.Cell, unansweredPairs int) State {
	state := StateOf(*Worst(cells))
	if state.IsAsExpected() && unansweredPairs > 0 {
		return Inconclusive
	}
	return state
}

// HaveOtherReplicas reports whether any two cells of one object have other counts at some load.
func HaveOtherReplicas(cells []*matrix.Cell) bool {
	for i, a := range cells {
		for _, b := range cells[:i] {
			if len(CompareScaling(*a, *b).Replicas) > 0 {
				return true
			}
		}
	}
	return false
}

// Worst returns the first cell that has the worst state. There must be at least one cell.
func Worst(cells []*matrix.Cell) *matrix.Cell {
	return slices.MinFunc(cells, func(a, b *matrix.Cell) int { return StateOf(*a).Rank() - StateOf(*b).Rank() })
}

// IsUsersObject tells the cell of a check from that of a scenario, also where the two were merged.
func IsUsersObject(results *matrix.Results, cell matrix.Cell) bool {
	return results.Command == "check" || cell.Origin != ""
}

// WantOf is the want that HasProblem and Compare take for a cell of some results.
func WantOf(results *matrix.Results, cell matrix.Cell) matrix.Outcome {
	if IsUsersObject(results, cell) {
		return ""
	}
	if want := results.Scenarios[cell.Scenario].Want; want != "" {
		return want
	}
	return matrix.Created
}

// AnswerOf picks the cell that speaks for all the tries of one scenario on one pair, on whichever
// backends, patches and settings. It returns nil if they disagree. There must be at least one try.
func AnswerOf(tries []*matrix.Cell, want matrix.Outcome) *matrix.Cell {
	// A backend whose result is missing fails the run, but it does not contradict one that has a result.
	if slices.ContainsFunc(tries, func(try *matrix.Cell) bool { return WasPlayed(*try) }) {
		tries = lo.Reject(tries, func(try *matrix.Cell, _ int) bool { return try.Awaited })
	}
	for i, a := range tries {
		for _, b := range tries[:i] {
			if applies(a) && applies(b) && Differ(*b, *a, want) {
				return nil
			}
		}
	}
	return Worst(tries)
}

func applies(cell *matrix.Cell) bool { return StateOf(*cell) != NotApplicable }

// Runs reports whether some scenario on a pair got an answer from a KEDA that had started.
func Runs(pair []*matrix.Cell) bool {
	return slices.ContainsFunc(pair, func(cell *matrix.Cell) bool { return IsAnswer(*cell) && !failedToStart(cell) })
}

// CannotRun reports whether KEDA failed to start on a pair, and never ran there.
func CannotRun(pair []*matrix.Cell) bool {
	return slices.ContainsFunc(pair, failedToStart) && !Runs(pair)
}

func failedToStart(cell *matrix.Cell) bool {
	return cell.Outcome == matrix.Incompatible || ReasonOf(*cell) == CrashedAtStart
}

// IsIncompatible reports whether all that was tried on a pair found that KEDA lacks an API there.
// No scenario is expected to have an answer on such a pair.
func IsIncompatible(pair []*matrix.Cell) bool {
	found := false
	for _, cell := range pair {
		if cell.Outcome != matrix.Incompatible && cell.Outcome != matrix.NotRun {
			return false
		}
		found = found || cell.Outcome == matrix.Incompatible
	}
	return found
}

// Blocked returns the cells that needed one cluster, if that cluster kept them all from being tried:
// it was incompatible, could not be started, or failed. Otherwise it returns nil.
func Blocked(cluster []*matrix.Cell) []*matrix.Cell {
	cells := lo.Filter(cluster, func(cell *matrix.Cell, _ int) bool { return applies(cell) && !IsUnplayed(*cell) })
	for _, cell := range cells {
		// Several objects that lack an answer in the same words, and with no evidence of their own, share one fault.
		sharesFault := cell.Outcome == matrix.Inconclusive && len(cells) > 1 &&
			cell.Message == cells[0].Message && len(cell.Evidence.Quotes) == 0
		isBlocked := sharesFault || cell.Outcome == matrix.Incompatible || cell.Outcome == matrix.NotRun
		if !isBlocked || cell.Outcome != cells[0].Outcome {
			return nil
		}
	}
	return cells
}

// NeverArrived is the cell of a scenario whose result was expected, and did not come. It does not pass.
func NeverArrived(scenario string, kubernetes, keda matrix.Version) matrix.Cell {
	return matrix.Cell{
		Scenario:   scenario,
		Kubernetes: kubernetes,
		KEDA:       keda,
		Outcome:    matrix.NotRun,
		Verdict:    matrix.VerdictInconclusive,
		Message:    "no result arrived; its job may have died",
	}
}
