package report

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// problem is a known issue, or an unexpected result, with the cells that show it.
type problem struct {
	name string
	matrix.Problem
	cells []*matrix.Cell
}

func isKnownIssue(cell *matrix.Cell) bool { return stateOf(cell) == verdict.KnownIssue }

// problemName is the scenario's own for a result that nobody has described.
func (x *index) problemName(cell *matrix.Cell) string {
	return cmp.Or(explain.AdviceFor(x.Results, *cell).Name, cell.Scenario)
}

// gravestFirst orders the outcomes of problems. A crash and a loop harm every object of the cluster.
var gravestFirst = []matrix.Outcome{matrix.Crash, matrix.Loop, matrix.Wrong, matrix.Error, matrix.NoHPA, matrix.Rejected, matrix.Created, matrix.Deleted}

func gravity(cell *matrix.Cell) int { return slices.Index(gravestFirst, cell.Outcome) }

// problems returns the known issues of a run, the gravest first.
func (x *index) problems() []problem {
	all := lo.Map(lo.PartitionBy(filter(x.cells, isKnownIssue), x.problemName), func(cells []*matrix.Cell, _ int) problem {
		name := x.problemName(cells[0])
		return problem{name, x.ProblemNamed(name), cells}
	})
	slices.SortFunc(all, func(a, b problem) int {
		return cmp.Or(gravity(a.gravest())-gravity(b.gravest()), cmp.Compare(a.name, b.name))
	})
	return all
}

func (p problem) gravest() *matrix.Cell {
	return lo.MinBy(p.cells, func(a, b *matrix.Cell) bool { return gravity(a) < gravity(b) })
}

func (p problem) scenarios() []string { return slices.Sorted(slices.Values(distinct(p.cells, nameOf))) }

// features returns those without which nobody meets the problem: all of its scenarios use them.
func (x *index) features(p problem) []matrix.Feature {
	return lo.Intersect(lo.Map(p.scenarios(), func(name string, _ int) []matrix.Feature { return x.Scenarios[name].Features })...)
}

// needsWrongManifest holds if every scenario that shows the problem is a trap.
func (x *index) needsWrongManifest(p problem) bool {
	return lo.EveryBy(p.scenarios(), func(name string) bool { return x.Scenarios[name].Class == matrix.Trap })
}
