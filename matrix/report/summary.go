package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const nothingTried = "Nothing was tried on a working cluster, so this run does not pass."

// failsForTryingNothing reports whether the run has an exit status that no single cell accounts for.
func (x *index) failsForTryingNothing() bool {
	hasFailingCell := slices.ContainsFunc(x.cells, func(cell *matrix.Cell) bool { return verdict.Fails(cell.Verdict) })
	return !hasFailingCell && verdict.TriedNothing(x.Results)
}

// summary counts a run's cells in each state, or a check's objects.
func (x *index) summary() string {
	switch {
	case x.Base != nil && x.failsForTryingNothing():
		return x.baseSummary() + " " + nothingTried
	case x.Base != nil:
		return x.baseSummary()
	case x.Rehearsal != nil:
		return x.Rehearsal.Conclusion
	case len(x.cells) == 0:
		return "These results hold no cells."
	}
	subjects := bySubject(x.cells)
	var counts string
	if x.isCheck() {
		counts = x.countObjects(subjects)
	} else {
		counts = x.countCells()
	}
	text := fmt.Sprintf("%s on %s: %s.", plural(len(subjects), x.noun()), plural(len(x.bySquare), "pair"), counts)
	if x.failsForTryingNothing() {
		text += " " + nothingTried
	}
	return text
}

// countCells counts problems where there are several pairs, since one problem has many cells.
func (x *index) countCells() string {
	counts := lo.CountValuesBy(x.cells, stateOf)
	known := len(lo.UniqBy(filter(x.cells, isKnownIssue), x.problemName))
	if len(x.bySquare) == 1 {
		text := listCounts(counts) + notReadTotals(lo.Chunk(x.cells, 1), counts[verdict.NotRead])
		if known != counts[verdict.KnownIssue] {
			text = strings.Replace(text, plural(counts[verdict.KnownIssue], "known issue"), fmt.Sprintf("%d with %s", counts[verdict.KnownIssue], plural(known, "known issue")), 1)
		}
		return text
	}
	pairs := lo.CountValues(lo.Values(x.statuses))
	parts := []string{fmt.Sprintf("KEDA runs on %d", pairs[runs]+pairs[runsOutside])}
	count := func(n int, format string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(format, n))
		}
	}
	count(pairs[cannotRun], "is incompatible with %d")
	count(pairs[notTested], "was not run on %d")
	text := joinWithAnd(parts)
	if known > 0 {
		text += "; " + plural(known, "known issue")
	}
	if n := len(lo.UniqBy(filter(x.cells, func(cell *matrix.Cell) bool { return stateOf(cell) == verdict.Unexpected }), nameOf)); n > 0 {
		text += fmt.Sprintf("; %s unexpected", plural(n, "scenario"))
	}
	lacksAnswer := func(at square) bool {
		return x.status(at).isRunning() && slices.ContainsFunc(x.marks(at), func(m mark) bool { return m.State == verdict.Inconclusive })
	}
	if n := lo.CountBy(x.squares(), lacksAnswer); n > 0 {
		text += fmt.Sprintf("; on %s some scenarios have no answer", plural(n, "pair"))
	}
	return text
}

// countObjects counts each by its worst cell, apart from the pairs on which none could be tried.
func (x *index) countObjects(objects [][]*matrix.Cell) string {
	_, rest := x.splitBlocked(x.clusters...)
	onWorkingCluster := lo.Keyify(rest)
	counts := map[verdict.State]int{}
	accepted := 0
	for _, cells := range objects {
		counted := filter(cells, func(cell *matrix.Cell) bool { return lo.HasKey(onWorkingCluster, cell) })
		if len(counted) == 0 {
			counted = cells
		}
		counts[x.objectState(counted)]++
		if slices.ContainsFunc(cells, func(cell *matrix.Cell) bool { return cell.Accepted }) {
			accepted++
		}
	}
	text := listCounts(counts) + notReadTotals(objects, counts[verdict.NotRead])
	text += countCaveats(objects)
	if accepted > 0 {
		text += fmt.Sprintf("; the baseline accepts %d of these", accepted)
	}
	if n := lo.Count(lo.Values(x.statuses), cannotRun); n > 0 {
		text += "; KEDA cannot run on " + plural(n, "pair")
	}
	return text
}

// objectState is the mark of a checked object. Its cells leave out the pairs that were blocked or
// that lack it, so those are counted too.
func (x *index) objectState(cells []*matrix.Cell) verdict.State {
	return verdict.StateOverPairs(cells, x.tally(cells[0].Scenario).unanswered)
}

func listCounts(counts map[verdict.State]int) string {
	var parts []string
	for _, state := range legendOrder {
		switch n := counts[state]; {
		case n == 0:
		case state == verdict.KnownIssue:
			parts = append(parts, plural(n, looks[state].counted))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", n, looks[state].counted))
		}
	}
	return strings.Join(parts, ", ")
}

// notReadTotals counts the triggers and load steps where the count of states does not tell them:
// an object can have several, and one with a worse state is counted under that.
func notReadTotals(subjects [][]*matrix.Cell, markedNotRead int) string {
	total := func(count func(*matrix.Cell) int) int {
		return lo.SumBy(subjects, func(cells []*matrix.Cell) int {
			return count(slices.MaxFunc(cells, func(a, b *matrix.Cell) int { return count(a) - count(b) }))
		})
	}
	text := ""
	if n := total(unreadTriggers); n > 0 && n != markedNotRead {
		text += fmt.Sprintf("; %s not read in all", plural(n, "trigger"))
	}
	if n := total(missingLoads); n > 0 {
		text += fmt.Sprintf("; %s without a count", plural(n, "load step"))
	}
	return text
}
