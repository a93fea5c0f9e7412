// Package scalingtext words how an object scales.
// Its text holds a user's own words, so whoever prints it must make it safe.
package scalingtext

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/keda-compat/keda-compat/matrix"
)

// The loads that are not numbers.
const (
	down     = "down"
	cronOpen = "cron-open"
)

// Point is a load at which the counts of different cells can be compared.
type Point struct {
	Load string
	// A list such as 0,100,0 tries a load twice. A cell that lacks one of those counts does not say
	// which, so only cells that have equally many share a point.
	nth, of int
}

// Count is the replicas at a point.
type Count struct {
	Point
	Replicas int
}

// Counts lists a cell's counts in the order in which they were tried.
func Counts(cell *matrix.Cell) []Count {
	total := map[string]int{}
	for _, step := range cell.Scaling {
		total[step.Load]++
	}
	var all []Count
	seen := map[string]int{}
	for _, step := range cell.Scaling {
		seen[step.Load]++
		all = append(all, Count{Point{step.Load, seen[step.Load], total[step.Load]}, step.Replicas})
	}
	return all
}

// At returns a cell's replicas at a point, if it has a count there.
func At(cell *matrix.Cell, point Point) (replicas int, found bool) {
	for _, count := range Counts(cell) {
		if count.Point == point {
			return count.Replicas, true
		}
	}
	return 0, false
}

// Points lists the points at which any of the cells has a count, in the order in which they were tried.
func Points(cells ...*matrix.Cell) []Point {
	var points []Point
	for _, cell := range cells {
		next := 0
		for _, count := range Counts(cell) {
			position := slices.Index(points, count.Point)
			if position < 0 {
				position = placeFor(count.Point, cell, points, next)
				points = slices.Insert(points, position, count.Point)
			}
			next = position + 1
		}
	}
	return points
}

// placeFor puts a cell's point after the lesser ones that the cell lacks, whose order it cannot tell.
func placeFor(point Point, cell *matrix.Cell, points []Point, from int) int {
	for position := from; position < len(points); position++ {
		_, shared := At(cell, points[position])
		if shared || rank(points[position].Load) > rank(point.Load) {
			return position
		}
	}
	return len(points)
}

// CompareLoads orders the numbers, and puts the words after them.
func CompareLoads(a, b string) int { return cmp.Compare(rank(a), rank(b)) }

// rank orders loads as the default list does.
func rank(load string) float64 {
	if load == cronOpen {
		return math.Inf(1)
	}
	number, err := strconv.ParseFloat(load, 64)
	if err != nil {
		return math.MaxFloat64
	}
	return number
}
