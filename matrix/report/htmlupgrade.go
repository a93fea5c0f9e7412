package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// pageUpgrades lets the page show any upgrade between two squares of the grid by looking it up.
type pageUpgrades struct {
	Groups   []group           `json:"groups"`
	Subjects []pageComparisons `json:"subjects"`
	Effects  []pageEffect      `json:"effects"`
	Routes   pageRoutes        `json:"routes"`
	// Fields compares each release of the results with each that is not older. It holds the
	// positions of details, of which the first is a note.
	Fields [][][]int `json:"fields"`
}

// pageComparisons is what each upgrade does to one subject. Most squares say the same about it, so
// only the few different sides are compared.
type pageComparisons struct {
	Subject int `json:"subject"`
	// Sides has the number of a side for each square of the grid, row by row.
	Sides []int `json:"sides"`
	// Effects has a position in pageUpgrades.Effects for each side before, and each side after.
	Effects [][]int `json:"effects"`
}

type pageEffect struct {
	Group  verdict.Effect `json:"group"`
	State  verdict.State  `json:"state"`
	How    string         `json:"how,omitempty"`
	Change string         `json:"change"`
	// IsUrgent makes the page unfold the effect's group.
	IsUrgent bool  `json:"isUrgent,omitempty"`
	Details  []int `json:"details"`
}

// pageRoutes holds every route. The best route to a pair begins with the best route to the pair
// before it, so the last step of each is enough.
type pageRoutes struct {
	// Minors and Releases are those of the results and of the matrix.
	Minors   []string `json:"minors"`
	Releases []string `json:"releases"`
	// Arguments has each release as it is written on a command line.
	Arguments []string `json:"arguments"`
	// Facts has the position of a detail for each minor and release.
	Facts [][]int `json:"facts"`
	// From has an entry for each square of the grid, row by row, at which a route can start. The
	// entry has a position in LastSteps for each minor.
	From [][]int `json:"from"`
	// LastSteps says for each release by how many releases the last step to it moved KEDA. It is
	// 0 if that step moved Kubernetes instead, and noStep if there is no route.
	LastSteps [][]int `json:"lastSteps"`
	NoRoute   string  `json:"noRoute"`
}

const noStep = -1

func (p planner) pageUpgrades(store storeDetails) (pageUpgrades, error) {
	data := pageUpgrades{Groups: groups, Routes: p.pageRoutes(store)}
	effects := newPool[pageEffect]()
	for _, cells := range bySubject(p.cells) {
		comparisons, err := p.pageComparisons(cells[0], effects, store)
		if err != nil {
			return data, err
		}
		data.Subjects = append(data.Subjects, comparisons)
	}
	data.Effects = effects.values
	for i, from := range p.columns.versions {
		var row [][]int
		for _, to := range p.columns.versions[i:] {
			changes, note := p.fieldsBetween(from, to)
			row = append(row, store(prose("", note), fieldDetails(changes)))
		}
		data.Fields = append(data.Fields, row)
	}
	return data, nil
}

func (p planner) pageComparisons(subject *matrix.Cell, effects *pool[pageEffect], store storeDetails) (pageComparisons, error) {
	data := pageComparisons{Subject: slices.Index(p.names, subject.Scenario)}
	keys := newPool[string]()
	var sides []side
	for _, at := range p.squares() {
		s := p.sideAt(subject, at)
		key, err := s.key()
		if err != nil {
			return data, err
		}
		number := keys.add(key)
		if number == len(sides) {
			sides = append(sides, s)
		}
		data.Sides = append(data.Sides, number)
	}
	for _, before := range sides {
		var row []int
		for _, after := range sides {
			e := p.effectOf(subject, before, after)
			row = append(row, effects.add(pageEffect{
				Group:    e.Group,
				State:    e.state,
				How:      e.How.words(),
				Change:   plaintext.Line(e.change()),
				IsUrgent: e.Group == verdict.Breaks || e.Group == verdict.ScalesDifferently || e.How != "",
				Details:  store(e.details),
			}))
		}
		data.Effects = append(data.Effects, row)
	}
	return data, nil
}

// key is equal for two sides that give the same effects. It names what no comparison reads, and
// not what one does, so that a new field of a cell counts without being listed here.
func (s side) key() (string, error) {
	if s.cell == nil {
		return fmt.Sprint(s.text, s.kedaRuns), nil
	}
	cell := *s.cell
	cell.Kubernetes = ""
	cell.KEDA = ""
	cell.Components = nil
	cell.Bumps = nil
	cell.Time = time.Time{}
	cell.Seconds = 0
	cell.Fingerprint = ""
	cell.Logs = ""
	cell.Evidence = matrix.Evidence{Quotes: filter(cell.Evidence.Quotes, func(q matrix.Quote) bool { return q.Warning != "" })}
	key, err := json.Marshal([]any{cell, s.cell.Evidence.HPA != nil, len(s.cell.Evidence.Replicas) > 0})
	return string(key), err
}

func (p planner) pageRoutes(store storeDetails) pageRoutes {
	grid := p.routeGrid(p.squares()...)
	data := pageRoutes{NoRoute: noRoute}
	for _, keda := range grid.releases {
		data.Releases = append(data.Releases, plaintext.Line(string(keda)))
		data.Arguments = append(data.Arguments, plaintext.Line(kedaArgument(keda)))
	}
	for _, minor := range grid.minors {
		var facts []detail
		for _, keda := range grid.releases {
			facts = append(facts, detail{Text: p.stopAt(square{minor, keda}).facts()})
		}
		data.Minors = append(data.Minors, string(minor))
		data.Facts = append(data.Facts, store(facts))
	}
	lastSteps := newPool[[]int]()
	for _, start := range p.squares() {
		var rows []int
		for _, arrivals := range grid.Arrivals(grid.positionOf(start)) {
			rows = append(rows, lastSteps.add(lastStepsOf(arrivals)))
		}
		data.From = append(data.From, rows)
	}
	data.LastSteps = lastSteps.values
	return data
}

func lastStepsOf(row []route.Arrival) []int {
	steps := make([]int, len(row))
	for column, arrival := range row {
		steps[column] = noStep
		if arrival.IsReached {
			steps[column] = column - arrival.From.Column
		}
	}
	return steps
}
