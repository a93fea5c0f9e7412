package scalingtext

import (
	"fmt"
	"strconv"
	"strings"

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

func (u Unit) amount(n int) string {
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

// Line words the counts on which the cells of one object agree, or is empty.
func Line(cells ...*matrix.Cell) string {
	var common []Count
	for _, point := range Points(cells...) {
		replicas, agreed := Agreed(point, cells...)
		if agreed {
			common = append(common, Count{point, replicas})
		}
	}
	return LineOf(common, UnitOf(cells...))
}

// LineOf words counts, as in "load 0 → 0 replicas, 100 → 20, server down → 3".
func LineOf(counts []Count, unit Unit) string {
	var parts []string
	for i, count := range counts {
		load := count.String()
		if i > 0 && counts[i-1].isNumber() {
			load = count.Label()
		}
		amount := strconv.Itoa(count.Replicas)
		if i == 0 {
			amount = unit.amount(count.Replicas)
		}
		parts = append(parts, load+" → "+amount)
	}
	return strings.Join(parts, ", ")
}
