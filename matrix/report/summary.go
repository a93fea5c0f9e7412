package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// summary counts a run's cells in each state, or a check's objects.
func (x *index) summary() string {
	if len(x.cells) == 0 {
		return "These results hold no cells."
	}
	subjects := bySubject(x.cells)
	var counts string
	if x.isCheck() {
		counts = x.countObjects(subjects)
	} else {
		counts = x.countCells()
	}
	return fmt.Sprintf("%s on %s: %s.", plural(len(subjects), x.noun()), plural(len(x.bySquare), "pair"), counts)
}

func (x *index) countCells() string {
	counts := countStates(x.cells)
	text := listCounts(counts)
	if n := len(x.allMissing()); n > 0 {
		text += fmt.Sprintf(", %d missing", n)
	}
	return text + unreadTotal(slices.Collect(slices.Chunk(x.cells, 1)), counts[notRead])
}

// countObjects counts each by its worst cell, apart from the pairs on which none could be tried.
func (x *index) countObjects(objects [][]*matrix.Cell) string {
	_, rest := x.obstacles(x.runs...)
	isTried := map[*matrix.Cell]bool{}
	for _, cell := range rest {
		isTried[cell] = true
	}
	counts, accepted := map[state]int{}, 0
	for _, cells := range objects {
		tried := slices.DeleteFunc(slices.Clone(cells), func(cell *matrix.Cell) bool { return !isTried[cell] })
		if len(tried) == 0 {
			tried = cells
		}
		counts[x.objectState(tried)]++
		if slices.ContainsFunc(cells, func(cell *matrix.Cell) bool { return cell.Accepted }) {
			accepted++
		}
	}
	text := listCounts(counts) + unreadTotal(objects, counts[notRead])
	if accepted > 0 {
		text += fmt.Sprintf("; the baseline accepts %d of these", accepted)
	}
	if n := len(slices.DeleteFunc(x.squares(), func(at square) bool { return x.status(at) != cannotRun })); n > 0 {
		text += "; KEDA cannot run on " + plural(n, "pair")
	}
	return text
}

func listCounts(counts map[state]int) string {
	var parts []string
	for _, s := range states() {
		if counts[s] > 0 {
			parts = append(parts, s.count(counts[s]))
		}
	}
	return strings.Join(parts, ", ")
}

// unreadTotal counts the triggers where the count of states does not tell it: an object can have
// several, and one with a worse state is counted under that.
func unreadTotal(counted [][]*matrix.Cell, said int) string {
	total := 0
	for _, cells := range counted {
		most := 0
		for _, cell := range cells {
			most = max(most, len(scalingtext.NotRead(cell)))
		}
		total += most
	}
	if total == said {
		return ""
	}
	return fmt.Sprintf("; %s not read in all", plural(total, "trigger"))
}
