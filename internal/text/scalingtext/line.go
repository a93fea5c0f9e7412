package scalingtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// Unit is what an object's counts count.
type Unit string

// A ScaledObject has replicas, and a ScaledJob has Jobs.
const (
	Replicas Unit = "replicas"
	Jobs     Unit = "Jobs"
)

// UnitOf tells the cells of a ScaledJob by their having counts and no HPA.
func UnitOf(cells ...*matrix.Cell) Unit {
	unit := Replicas
	for _, cell := range cells {
		if len(cell.Evidence.HPA) > 0 {
			return Replicas
		}
		if len(cell.Scaling) > 0 {
			unit = Jobs
		}
	}
	return unit
}

// Amount reads "1 replica" or "3 Jobs".
func (u Unit) Amount(n int) string {
	if n == 1 {
		return "1 " + strings.TrimSuffix(string(u), "s")
	}
	return fmt.Sprintf("%d %s", n, u)
}

// Label is a point's load as an axis shows it: "100" or "server down".
func (p Point) Label() string {
	switch p.Load {
	case down:
		return "server down"
	case cronOpen:
		return "cron open"
	}
	return p.Load
}

// String is a point's load as a sentence names it: "load 100" or "server down".
func (p Point) String() string {
	if p.isNumber() {
		return "load " + p.Load
	}
	return p.Label()
}

func (p Point) isNumber() bool { return p.Load != down && p.Load != cronOpen }

// Line words the counts that every one of an object's cells has, or is empty. A count that one
// cell lacks is left out, since nobody saw that it holds there.
func Line(cells ...*matrix.Cell) string {
	if len(cells) == 0 {
		return ""
	}
	shared := Counts(cells[0])
	for _, cell := range cells[1:] {
		own := Counts(cell)
		shared = lo.Filter(shared, func(count Count, _ int) bool { return slices.Contains(own, count) })
	}
	return LineOf(shared, UnitOf(cells...))
}

// LineOf words counts, as in "load 0 → 0 replicas, 100 → 20, server down → 3".
func LineOf(counts []Count, unit Unit) string {
	parts := loadNames(lo.Map(counts, func(count Count, _ int) Point { return count.Point }))
	for i, count := range counts {
		amount := strconv.Itoa(count.Replicas)
		if i == 0 {
			amount = unit.Amount(count.Replicas)
		}
		// Jobs that already run go on while the server is down.
		if unit == Jobs && count.Load == down {
			amount = strconv.Itoa(count.Replicas) + " new Jobs"
		}
		parts[i] += " → " + amount
	}
	return strings.Join(parts, ", ")
}

// loadNames has the word "load" only before the first of several numbers in a row.
func loadNames(points []Point) []string {
	var names []string
	for i, point := range points {
		if i > 0 && points[i-1].isNumber() {
			names = append(names, point.Label())
		} else {
			names = append(names, point.String())
		}
	}
	return names
}
