package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// scaling is how one object scales on several pairs.
type scaling struct {
	// common is the line of replicas by load on which no pair disagrees.
	common      string
	differences []detail
	// explained is set if the differences say what the warning scaling-differs would repeat.
	explained bool
}

// scalingOf compares the cells of one object. Cells from before check put load on objects give nothing.
func (x *index) scalingOf(object []*matrix.Cell) scaling {
	if !slices.ContainsFunc(object, wasLoaded) {
		return scaling{}
	}
	s := scaling{common: scalingtext.Line(object...)}
	counted := withCounts(object)
	if s.common != "" && len(counted) < len(object) {
		s.common += " (on " + x.pairs(counted) + ")"
	}
	s.differences = slices.Concat(x.replicaDifferences(object), x.requestDifferences(object))
	s.explained = len(s.differences) > 0
	s.differences = append(s.differences, x.hpaDifferences(object)...)
	return s
}

func wasLoaded(cell *matrix.Cell) bool { return len(cell.Triggers) > 0 || len(cell.Scaling) > 0 }

func withCounts(cells []*matrix.Cell) []*matrix.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(cell *matrix.Cell) bool { return len(cell.Scaling) == 0 })
}

func (s scaling) details() []detail { return append(scalingLine(s.common), s.differences...) }

// withoutRepeats drops from a cell's details what the differences have said.
func (s scaling) withoutRepeats(details []detail) []detail {
	return slices.DeleteFunc(details, func(d detail) bool {
		return s.explained && d.Label == "warning" && strings.HasPrefix(d.Text, string(matrix.ScalingDiffers)+" ")
	})
}

func scalingLine(text string) []detail { return withText(detail{Label: "scaling", Text: text}) }

// ownScaling is the line of a cell that is shown without the other cells of its object.
func ownScaling(cell *matrix.Cell) []detail { return scalingLine(scalingtext.Line(cell)) }

// variants splits cells by a value. Those that have none are left out: absence is not a difference.
func variants(cells []*matrix.Cell, value func(*matrix.Cell) string) [][]*matrix.Cell {
	return slices.DeleteFunc(groupBy(cells, value), func(alike []*matrix.Cell) bool { return value(alike[0]) == "" })
}

func differs(what string, lines []string) []detail {
	if len(lines) == 0 {
		return nil
	}
	return []detail{{"differs", what + "\n" + strings.Join(lines, "\n"), code}}
}

// replicaDifferences gives a line to each set of pairs that shares a disputed count.
func (x *index) replicaDifferences(object []*matrix.Cell) []detail {
	var places []string
	counts := map[string][]scalingtext.Count{}
	for _, point := range scalingtext.Points(object...) {
		groups := variants(object, func(cell *matrix.Cell) string { return countAt(cell, point) })
		if len(groups) < 2 {
			continue
		}
		for _, alike := range groups {
			place := x.pairs(alike)
			if counts[place] == nil {
				places = append(places, place)
			}
			replicas, _ := scalingtext.At(alike[0], point)
			counts[place] = append(counts[place], scalingtext.Count{Point: point, Replicas: replicas})
		}
	}
	unit := scalingtext.UnitOf(object...)
	var lines []string
	for _, place := range places {
		lines = append(lines, fmt.Sprintf("on %s: %s", place, scalingtext.LineOf(counts[place], unit)))
	}
	return differs("the "+string(unit), lines)
}

func (x *index) replicasDiffer(name string) bool {
	return slices.ContainsFunc(bySubject(withCounts(x.byName[name])), func(object []*matrix.Cell) bool {
		return len(x.replicaDifferences(object)) > 0
	})
}

// countAt is empty where a cell has no count.
func countAt(cell *matrix.Cell, point scalingtext.Point) string {
	replicas, found := scalingtext.At(cell, point)
	if !found {
		return ""
	}
	return strconv.Itoa(replicas)
}

func (x *index) requestDifferences(object []*matrix.Cell) []detail {
	fullest := slices.MaxFunc(object, func(a, b *matrix.Cell) int { return len(a.Triggers) - len(b.Triggers) })
	var details []detail
	for i, trigger := range fullest.Triggers {
		groups := variants(object, func(cell *matrix.Cell) string { return scalingtext.Request(cell, i) })
		if len(groups) < 2 {
			continue
		}
		var lines []string
		for _, alike := range groups {
			lines = append(lines, fmt.Sprintf("on %s: %s", x.pairs(alike), scalingtext.Request(alike[0], i)))
		}
		details = append(details, differs("the request of "+scalingtext.TriggerName(i, trigger.Type), lines)...)
	}
	return details
}
