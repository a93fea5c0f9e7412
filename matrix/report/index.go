package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// index arranges the cells for every format. It drops none: where a square of the grid was run
// with several patches, backends or settings, it holds all their cells.
type index struct {
	*matrix.Results
	rows, columns axis
	// names are those of the subjects, which are the scenarios of a run or the objects of a check.
	names    []string
	clusters []cluster
	cells    []*matrix.Cell
	byName   map[string][]*matrix.Cell
	bySquare map[square][]*matrix.Cell
	bySlot   map[slot][]*matrix.Cell
	// minors and statuses save working out the same thing for each cell.
	minors   map[matrix.Version]matrix.Version
	statuses map[square]status
}

// square is a place in the grid: a Kubernetes minor and a KEDA version.
type square struct{ minor, keda matrix.Version }

// slot is a square in one subject's grid.
type slot struct {
	name string
	square
}

// setup is what a cluster was made of.
type setup struct {
	kubernetes, keda  matrix.Version
	backend, settings string
}

func setupOf(cell *matrix.Cell) setup {
	return setup{cell.Kubernetes, cell.KEDA, cell.Backend, cell.Settings.String()}
}

func (s setup) String() string {
	how := strings.TrimSpace(s.backend + " " + s.settings)
	if how == "" {
		return fmt.Sprintf("%s/%s", s.kubernetes, s.keda)
	}
	return fmt.Sprintf("%s/%s (%s)", s.kubernetes, s.keda, how)
}

func compareSetups(a, b setup) int {
	return cmp.Or(
		a.kubernetes.Compare(b.kubernetes),
		a.keda.Compare(b.keda),
		cmp.Compare(a.backend, b.backend),
		cmp.Compare(a.settings, b.settings),
	)
}

// cluster is the cells of one setup.
type cluster struct {
	setup
	cells []*matrix.Cell
}

func newIndex(results *matrix.Results) *index {
	x := &index{Results: results, minors: map[matrix.Version]matrix.Version{}, statuses: map[square]status{}}
	var releases []matrix.Version
	bySetup := lo.GroupBy(lo.ToSlicePtr(results.Cells), setupOf)
	for _, s := range slices.SortedFunc(maps.Keys(bySetup), compareSetups) {
		cells := bySetup[s]
		slices.SortStableFunc(cells, compareNames)
		x.clusters = append(x.clusters, cluster{s, cells})
		x.cells = append(x.cells, cells...)
		x.minors[s.kubernetes] = s.kubernetes.Minor()
		releases = append(releases, s.keda)
	}
	x.byName = lo.GroupBy(x.cells, nameOf)
	x.bySlot = lo.GroupBy(x.cells, x.slotOf)
	x.bySquare = lo.GroupBy(x.cells, x.squareOf)
	x.names = slices.Sorted(maps.Keys(x.byName))
	x.rows = newAxis(lo.Values(x.minors))
	x.columns = newAxis(releases)
	for at := range x.bySquare {
		x.statuses[at] = x.findStatus(at)
	}
	return x
}

func nameOf(cell *matrix.Cell) string { return cell.Scenario }

func compareNames(a, b *matrix.Cell) int { return cmp.Compare(a.Scenario, b.Scenario) }

func (x *index) squareOf(cell *matrix.Cell) square {
	return square{x.minors[cell.Kubernetes], cell.KEDA}
}

func (x *index) slotOf(cell *matrix.Cell) slot { return slot{cell.Scenario, x.squareOf(cell)} }

// squares lists the whole grid row by row, with the squares that have no cells.
func (x *index) squares() []square {
	var all []square
	for _, minor := range x.rows.versions {
		for _, keda := range x.columns.versions {
			all = append(all, square{minor, keda})
		}
	}
	return all
}

// triesAt returns the cells on a square that are about the same scenario or object as a given one.
// A ScaledObject and a ScaledJob can share a name, but not an origin.
func (x *index) triesAt(subject *matrix.Cell, at square) []*matrix.Cell {
	return filter(x.bySlot[slot{subject.Scenario, at}], func(cell *matrix.Cell) bool { return cell.Origin == subject.Origin })
}

// isDisputed reports whether the tries on a cell's square disagree.
func (x *index) isDisputed(cell *matrix.Cell) bool {
	return verdict.AnswerOf(x.triesAt(cell, x.squareOf(cell)), x.wantOf(cell)) == nil
}

func (x *index) wantOf(cell *matrix.Cell) matrix.Outcome { return verdict.WantOf(x.Results, *cell) }

func (x *index) isCheck() bool { return x.Command == "check" }

func (x *index) isChecked(cell *matrix.Cell) bool { return verdict.IsUsersObject(x.Results, *cell) }

func (x *index) isIncompatible(at square) bool { return verdict.IsIncompatible(x.bySquare[at]) }

func (x *index) title() string {
	if x.Rehearsal != nil {
		return "A rehearsal of your upgrade"
	}
	if x.isCheck() {
		return "Your manifests on KEDA and Kubernetes"
	}
	return "KEDA and Kubernetes compatibility"
}

// noun is the word for a subject.
func (x *index) noun() string {
	if x.isCheck() {
		return "object"
	}
	return "scenario"
}

// isDocumented reports whether a square lies in the window that its KEDA documents.
func (x *index) isDocumented(at square) bool {
	window, recorded := x.Windows[at.keda]
	return recorded && window.Contains(at.minor)
}

// provenance says when and how the cells were measured.
func (x *index) provenance() string {
	dates := distinct(x.cells, dateOf)
	slices.Sort(dates)
	if len(dates) > 1 {
		dates = []string{dates[0] + " to " + dates[len(dates)-1]}
	}
	backends := distinct(x.cells, func(cell *matrix.Cell) string { return cell.Backend })
	sources := distinct(x.cells, func(cell *matrix.Cell) string { return cell.Source })
	listed := func(values []string) string { return cmp.Or(joinWithAnd(values), "not recorded") }
	text := fmt.Sprintf("Date %s, backend %s, source %s.", listed(dates), listed(backends), listed(sources))
	if slices.ContainsFunc(x.clusters, func(c cluster) bool { return c.settings != "" }) {
		text += " KEDA's settings: " + strings.Join(distinct(x.cells, settingsOf), "; or ") + "."
	}
	return text
}

func dateOf(cell *matrix.Cell) string {
	if cell.Time.IsZero() {
		return ""
	}
	return cell.Time.UTC().Format(time.DateOnly)
}

func settingsOf(cell *matrix.Cell) string { return cmp.Or(cell.Settings.String(), "as released") }

// pairs names where cells ran, as in "1.23–1.26/2.12.1". A cell that shares its slot is named in full.
func (x *index) pairs(cells []*matrix.Cell) string {
	minors := map[matrix.Version][]matrix.Version{}
	var inFull []string
	for _, cell := range cells {
		at := x.slotOf(cell)
		if slices.ContainsFunc(x.bySlot[at], func(other *matrix.Cell) bool { return setupOf(other) != setupOf(cell) }) {
			inFull = append(inFull, setupOf(cell).String())
		} else {
			minors[at.keda] = append(minors[at.keda], at.minor)
		}
	}
	var names []string
	for _, keda := range x.columns.versions {
		for _, minorRange := range x.rows.ranges(minors[keda]) {
			names = append(names, minorRange+"/"+string(keda))
		}
	}
	return strings.Join(append(names, lo.Uniq(inFull)...), ", ")
}

// bySubject splits cells by scenario or checked object, in the order of their names.
func bySubject(cells []*matrix.Cell) [][]*matrix.Cell {
	subjects := lo.PartitionBy(cells, func(cell *matrix.Cell) [2]string { return [2]string{cell.Scenario, cell.Origin} })
	slices.SortStableFunc(subjects, func(a, b []*matrix.Cell) int { return compareNames(a[0], b[0]) })
	return subjects
}

// worstSubjectsFirst is bySubject for a reader who wants to hear first of what is broken.
func worstSubjectsFirst(cells []*matrix.Cell) [][]*matrix.Cell {
	subjects := bySubject(cells)
	slices.SortStableFunc(subjects, func(a, b []*matrix.Cell) int {
		return cmp.Or(worstState(a).Rank()-worstState(b).Rank(), caveatRank(a)-caveatRank(b))
	})
	return subjects
}

// distinct returns the values that are not empty, once each, in the order of the cells.
func distinct(cells []*matrix.Cell, value func(*matrix.Cell) string) []string {
	values := lo.Map(cells, func(cell *matrix.Cell, _ int) string { return value(cell) })
	return lo.Compact(lo.Uniq(values))
}

func filter[T any](items []T, keep func(T) bool) []T {
	return lo.Filter(items, func(item T, _ int) bool { return keep(item) })
}
