package route

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// forbidden is the cost of a pair that no route may take.
	forbidden = 0
	// outsideCost makes any number of steps inside the documented windows better than one outside.
	outsideCost = 1000
)

// Grid has a row for each Kubernetes version and a column for each KEDA version, oldest first. A
// version that the matrix does not list, such as a checkout, can start or end a route, but no route
// goes by it.
type Grid struct {
	rows           []matrix.Kubernetes
	columns        []matrix.KEDA
	isListedRow    []bool
	isListedColumn []bool
	minorNumbers   []int
	// costs holds what a step onto each pair adds to a route.
	costs          [][]int
	skipsNoRelease bool
}

// Position is a pair's place in a Grid.
type Position struct{ Row, Column int }

// Arrival is the last step of the best route to a pair.
type Arrival struct {
	// IsReached is false if there is no route.
	IsReached bool
	// From is the pair before. For the start of the route it is the start itself.
	From Position
	cost int
}

// NewGrid works out what each pair costs, so that many routes can be planned quickly.
func NewGrid(m *matrix.Matrix, rows []matrix.Kubernetes, columns []matrix.KEDA) *Grid {
	g := &Grid{rows: rows, columns: columns}
	for _, kubernetes := range rows {
		isListed := slices.ContainsFunc(m.Kubernetes, func(k matrix.Kubernetes) bool { return k.Minor == kubernetes.Minor })
		g.isListedRow = append(g.isListedRow, isListed)
		g.minorNumbers = append(g.minorNumbers, minorNumber(kubernetes.Minor))
		var costs []int
		for _, keda := range columns {
			costs = append(costs, cost(m, matrix.Pair{Kubernetes: kubernetes, KEDA: keda}))
		}
		g.costs = append(g.costs, costs)
	}
	for _, keda := range columns {
		isListed := slices.ContainsFunc(m.KEDA, func(k matrix.KEDA) bool { return k.Version == keda.Version })
		g.isListedColumn = append(g.isListedColumn, isListed)
	}
	return g
}

// Arrivals plans the best route from one pair to every other, by row and column.
func (g *Grid) Arrivals(start Position) [][]Arrival {
	arrivals := make([][]Arrival, len(g.rows))
	for row := range g.rows {
		arrivals[row] = make([]Arrival, len(g.columns))
	}
	if g.costs[start.Row][start.Column] == forbidden {
		return arrivals
	}
	arrivals[start.Row][start.Column] = Arrival{IsReached: true, From: start}
	for row := start.Row; row < len(g.rows); row++ {
		for column := start.Column; column < len(g.columns); column++ {
			best := &arrivals[row][column]
			for _, from := range g.stepsOnto(Position{row, column}, start) {
				before := arrivals[from.Row][from.Column]
				total := before.cost + g.costs[row][column]
				if before.IsReached && (!best.IsReached || total <= best.cost) {
					*best = Arrival{IsReached: true, From: from, cost: total}
				}
			}
		}
	}
	return arrivals
}

// stepsOnto lists the pairs from which one step leads to another. Of two routes that cost the
// same, the one through the later entry wins.
func (g *Grid) stepsOnto(to, start Position) []Position {
	if g.costs[to.Row][to.Column] == forbidden {
		return nil
	}
	var steps []Position
	for column := start.Column; column < to.Column; column++ {
		mayLeave := g.isListedColumn[column] || column == start.Column
		if mayLeave && (!g.skipsNoRelease || column == to.Column-1) {
			steps = append(steps, Position{to.Row, column})
		}
	}
	if row := to.Row - 1; row >= start.Row {
		mayLeave := g.isListedRow[row] || row == start.Row
		if mayLeave && g.minorNumbers[to.Row]-g.minorNumbers[row] <= 1 {
			steps = append(steps, Position{row, to.Column})
		}
	}
	return steps
}

// Route returns the pairs of the best route, with both its ends, or nil if there is none.
func (g *Grid) Route(start, end Position) []matrix.Pair {
	arrivals := g.Arrivals(start)
	var pairs []matrix.Pair
	for at := end; arrivals[at.Row][at.Column].IsReached; at = arrivals[at.Row][at.Column].From {
		pairs = append(pairs, matrix.Pair{Kubernetes: g.rows[at.Row], KEDA: g.columns[at.Column]})
		if at == start {
			break
		}
	}
	slices.Reverse(pairs)
	return pairs
}

func (g *Grid) cornerToCorner() []matrix.Pair {
	return g.Route(Position{}, Position{len(g.rows) - 1, len(g.columns) - 1})
}

func (g *Grid) forbid(column int) {
	for row := range g.rows {
		g.costs[row][column] = forbidden
	}
}

func cost(m *matrix.Matrix, pair matrix.Pair) int {
	if m.ExpectedIncompatibility(pair.Kubernetes.Minor, pair.KEDA.Version) != nil {
		return forbidden
	}
	return 1 + outsideCost*distanceFromWindow(pair)
}

// distanceFromWindow counts Kubernetes minors. A KEDA that documents no window is just outside one.
func distanceFromWindow(pair matrix.Pair) int {
	window := pair.KEDA.Window
	if window == nil {
		return 1
	}
	minor := minorNumber(pair.Kubernetes.Minor)
	return max(0, minorNumber(window.From)-minor, minor-minorNumber(window.To))
}
