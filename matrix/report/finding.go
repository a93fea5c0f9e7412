package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// finding is cells that say the same thing, so that a report says it once.
type finding struct {
	cells   []*matrix.Cell
	details []detail
}

func (f finding) first() *matrix.Cell { return f.cells[0] }

func gather(cells []*matrix.Cell, details func(*matrix.Cell) []detail) []finding {
	var findings []finding
	for _, alike := range groupBy(cells, func(cell *matrix.Cell) string {
		return fmt.Sprintf("%q %q %q", headline(cell), verdictText(cell), details(cell))
	}) {
		findings = append(findings, finding{alike, details(alike[0])})
	}
	return findings
}

// isUnplayed reports whether a checked object's cell follows from the input alone, whatever became of the pair.
func isUnplayed(cell *matrix.Cell) bool {
	return cell.Outcome == matrix.NotRun && cell.Origin != "" && (cell.Verdict != matrix.VerdictInconclusive || strings.HasPrefix(cell.Message, "not tried: "))
}

// played returns the cells that needed the run's cluster.
func (r run) played() []*matrix.Cell { return slices.DeleteFunc(withoutExcluded(r.cells), isUnplayed) }

// blocked reports whether a run was wholly incompatible, could not run, or was spoilt by one fault.
func (r run) blocked() bool {
	cells := r.played()
	if len(distinct(cells, func(cell *matrix.Cell) string { return string(cell.Outcome) })) != 1 {
		return false
	}
	if cells[0].Outcome == matrix.Inconclusive {
		return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell *matrix.Cell) bool {
			return cell.Message != cells[0].Message || len(cell.Evidence.Quotes) > 0
		})
	}
	return cells[0].Outcome == matrix.Incompatible || cells[0].Outcome == matrix.NotRun
}

// obstacles says what blocked runs; the cells of the other runs are the rest.
func (x *index) obstacles(runs ...run) (obstacles []finding, rest []*matrix.Cell) {
	var blocked []*matrix.Cell
	for _, r := range runs {
		if r.blocked() {
			blocked = append(blocked, r.played()...)
			rest = append(rest, slices.DeleteFunc(slices.Clone(r.cells), func(cell *matrix.Cell) bool { return !isUnplayed(cell) })...)
		} else {
			rest = append(rest, r.cells...)
		}
	}
	return gather(blocked, func(cell *matrix.Cell) []detail {
		var expected []detail
		if x.expectation(cell) != nil {
			expected = []detail{{Label: "expected", Text: "a pair that works, but saw " + string(cell.Outcome)}}
		}
		return slices.Concat(expected, evidence(cell), withText(detail{Label: "cause", Text: cell.Cause}))
	}), rest
}

// bySubject splits cells by scenario or checked object, in the order of their names.
func bySubject(cells []*matrix.Cell) [][]*matrix.Cell {
	subjects := groupBy(cells, func(cell *matrix.Cell) string { return fmt.Sprintf("%q %q", cell.Scenario, cell.Origin) })
	slices.SortStableFunc(subjects, func(a, b []*matrix.Cell) int { return cmp.Compare(a[0].Scenario, b[0].Scenario) })
	return subjects
}

// objects is bySubject for a check, whose reader wants the broken objects first.
func objects(cells []*matrix.Cell) [][]*matrix.Cell {
	subjects := bySubject(cells)
	slices.SortStableFunc(subjects, func(a, b []*matrix.Cell) int {
		return cmp.Compare(slices.Index(worstFirst(), worst(a)), slices.Index(worstFirst(), worst(b)))
	})
	return subjects
}

func worstFirst() []state {
	return []state{unexpected, knownIssue, incompatible, inconclusive, notRun, notRead, ok, excluded}
}

func worst(cells []*matrix.Cell) state {
	counts := countStates(cells)
	return worstFirst()[slices.IndexFunc(worstFirst(), func(s state) bool { return counts[s] > 0 })]
}

func isAlarming(cell *matrix.Cell) bool {
	return slices.Contains([]state{unexpected, inconclusive, notRun}, stateOf(cell))
}

// attention returns what a reader of a large run must see: pairs that were blocked unexpectedly,
// and cells that are unexpected, unanswered or contradicted by another cell.
func (x *index) attention() (obstacles, cells []finding) {
	needsIt := func(cell *matrix.Cell) bool { return isAlarming(cell) || x.disagrees(cell) }
	obstacles, rest := x.obstacles(x.runs...)
	obstacles = slices.DeleteFunc(obstacles, func(f finding) bool { return !slices.ContainsFunc(f.cells, needsIt) })
	for _, subject := range objects(slices.DeleteFunc(rest, func(cell *matrix.Cell) bool { return !needsIt(cell) })) {
		cells = append(cells, gather(subject, func(cell *matrix.Cell) []detail {
			details := slices.Concat(withText(detail{Label: "origin", Text: cell.Origin}), ownScaling(cell), x.details(cell), supplied(cell))
			if x.disagrees(cell) {
				details = append(details, detail{Label: "note", Text: "another patch, backend or setting of this pair has a different outcome"})
			}
			return details
		})...)
	}
	return obstacles, cells
}

// pairs names where cells ran, as in "1.23–1.26/2.12.1". A cell that shares its slot is named in full.
func (x *index) pairs(cells []*matrix.Cell) string {
	minors := map[matrix.Version][]matrix.Version{}
	exact := distinct(cells, func(cell *matrix.Cell) string {
		at := x.slotOf(cell)
		if slices.ContainsFunc(x.bySlot[at], func(other *matrix.Cell) bool { return setupOf(other) != setupOf(cell) }) {
			return setupOf(cell).String()
		}
		minors[at.keda] = append(minors[at.keda], at.minor)
		return ""
	})
	var names []string
	for _, keda := range x.columns.versions {
		for _, span := range x.rows.ranges(minors[keda]) {
			names = append(names, span+"/"+string(keda))
		}
	}
	return strings.Join(append(names, exact...), ", ")
}
