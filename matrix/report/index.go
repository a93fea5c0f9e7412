package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/matrix"
)

// index arranges the cells for every format. It drops none: where a square of the grid was run
// with several patches, backends or settings, it holds all their cells.
type index struct {
	*matrix.Results
	rows, columns axis
	names         []string
	runs          []run
	cells         []*matrix.Cell
	byName        map[string][]*matrix.Cell
	bySquare      map[square][]*matrix.Cell
	bySlot        map[slot][]*matrix.Cell
	minors        map[matrix.Version]matrix.Version
	statuses      map[square]status
}

// square is a place in the grid: a Kubernetes minor and a KEDA version.
type square struct{ minor, keda matrix.Version }

// slot is a square in one scenario's grid.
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

// run is the cells of one setup.
type run struct {
	setup
	cells []*matrix.Cell
}

func newIndex(results *matrix.Results) *index {
	x := &index{
		Results:  results,
		byName:   map[string][]*matrix.Cell{},
		bySquare: map[square][]*matrix.Cell{},
		bySlot:   map[slot][]*matrix.Cell{},
		statuses: map[square]status{},
		minors:   map[matrix.Version]matrix.Version{},
	}
	bySetup := map[setup][]*matrix.Cell{}
	for i := range results.Cells {
		cell := &results.Cells[i]
		bySetup[setupOf(cell)] = append(bySetup[setupOf(cell)], cell)
	}
	var minors, releases []matrix.Version
	for _, s := range slices.SortedFunc(maps.Keys(bySetup), compareSetups) {
		x.minors[s.kubernetes] = s.kubernetes.Minor()
		minors, releases = append(minors, x.minors[s.kubernetes]), append(releases, s.keda)
		cells := bySetup[s]
		slices.SortStableFunc(cells, func(a, b *matrix.Cell) int { return cmp.Compare(a.Scenario, b.Scenario) })
		x.runs, x.cells = append(x.runs, run{s, cells}), append(x.cells, cells...)
	}
	for _, cell := range x.cells {
		at := x.slotOf(cell)
		x.byName[at.name] = append(x.byName[at.name], cell)
		x.bySquare[at.square] = append(x.bySquare[at.square], cell)
		x.bySlot[at] = append(x.bySlot[at], cell)
	}
	for at := range x.bySquare {
		x.statuses[at] = x.findStatus(at)
	}
	x.rows, x.columns, x.names = newAxis(minors), newAxis(releases), slices.Sorted(maps.Keys(x.byName))
	return x
}

func compareSetups(a, b setup) int {
	return cmp.Or(a.kubernetes.Compare(b.kubernetes), a.keda.Compare(b.keda), cmp.Compare(a.backend, b.backend), cmp.Compare(a.settings, b.settings))
}

func (x *index) slotOf(cell *matrix.Cell) slot {
	return slot{cell.Scenario, square{x.minors[cell.Kubernetes], cell.KEDA}}
}

func (x *index) isCheck() bool { return x.Command == "check" }

func (x *index) title() string {
	if x.isCheck() {
		return "Your manifests on KEDA and Kubernetes"
	}
	return "KEDA and Kubernetes compatibility"
}

// noun is what Cell.Scenario names.
func (x *index) noun() string {
	if x.isCheck() {
		return "object"
	}
	return "scenario"
}

func (x *index) documented(at square) bool {
	window, published := x.Windows[at.keda]
	return published && window.Contains(at.minor)
}

// disagrees reports whether the cell shares its slot with one that has another outcome.
func (x *index) disagrees(cell *matrix.Cell) bool {
	return slices.ContainsFunc(x.bySlot[x.slotOf(cell)], func(other *matrix.Cell) bool {
		return other.Origin == cell.Origin && other.Outcome != cell.Outcome
	})
}

// provenance says when and how the cells were measured.
func (x *index) provenance() string {
	dates := distinct(x.cells, func(cell *matrix.Cell) string {
		if cell.Time.IsZero() {
			return ""
		}
		return cell.Time.UTC().Format(time.DateOnly)
	})
	slices.Sort(dates)
	if len(dates) > 1 {
		dates = []string{dates[0] + " to " + dates[len(dates)-1]}
	}
	recorded := func(values []string) string { return cmp.Or(joinWithAnd(values), "not recorded") }
	return fmt.Sprintf("Date %s, backend %s, source %s.%s", recorded(dates),
		recorded(distinct(x.cells, func(cell *matrix.Cell) string { return cell.Backend })),
		recorded(distinct(x.cells, func(cell *matrix.Cell) string { return cell.Source })), x.settingsNote())
}

// settingsNote is empty if every KEDA ran as released.
func (x *index) settingsNote() string {
	if !slices.ContainsFunc(x.runs, func(r run) bool { return r.settings != "" }) {
		return ""
	}
	return " KEDA's settings: " + strings.Join(distinct(x.cells, settingsOf), "; or ") + "."
}

func settingsOf(cell *matrix.Cell) string { return cmp.Or(cell.Settings.String(), "as released") }

// distinct returns the values that are not empty, once each, in the order of the cells.
func distinct(cells []*matrix.Cell, value func(*matrix.Cell) string) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, cell := range cells {
		if v := value(cell); !seen[v] {
			seen[v], values = true, append(values, v)
		}
	}
	return values
}

// groupBy splits cells by a key, and keeps their order.
func groupBy(cells []*matrix.Cell, key func(*matrix.Cell) string) [][]*matrix.Cell {
	var groups [][]*matrix.Cell
	position := map[string]int{}
	for _, cell := range cells {
		k := key(cell)
		if _, seen := position[k]; !seen {
			position[k], groups = len(groups), append(groups, nil)
		}
		groups[position[k]] = append(groups[position[k]], cell)
	}
	return groups
}
