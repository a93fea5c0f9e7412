package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/verdict/hpaspec"
	"github.com/keda-compat/keda-compat/matrix"
)

// scaling is how one object scales on several pairs.
type scaling struct {
	// lines hold the counts on which no pair disagrees. A line that not every pair has names its pairs.
	lines []string
	// ofTriggers say what each trigger does alone, and timelines how long it takes.
	ofTriggers, timelines []string
	differences           []detail
	// explainsWarning is set if the differences say what the warning scaling-differs would repeat.
	explainsWarning bool
}

// scalingOf lays the cells of one object side by side. Cells from before check put load on objects give nothing.
func (x *index) scalingOf(object []*matrix.Cell) scaling {
	wasLoaded := func(cell *matrix.Cell) bool { return len(cell.Triggers) > 0 || hasCounts(cell) }
	if !slices.ContainsFunc(object, wasLoaded) {
		return scaling{}
	}
	var s scaling
	unit := scalingtext.UnitOf(object...)
	agreed, disputed := x.countsByPairs(object)
	for _, shared := range agreed {
		line := scalingtext.LineOf(shared.counts, unit)
		if len(shared.cells) < len(object) {
			line += " (on " + shared.pairs + ")"
		}
		s.lines = append(s.lines, line)
	}
	var lines []string
	for _, shared := range disputed {
		lines = append(lines, fmt.Sprintf("on %s: %s", shared.pairs, scalingtext.LineOf(shared.counts, unit)))
	}
	s.ofTriggers = x.triggersAlone(object)
	s.timelines = x.saidByPairs(object, timelineOf)
	s.differences = slices.Concat(differs("the "+string(unit), lines), x.triggerDifferences(object), x.requestDifferences(object))
	s.explainsWarning = len(s.differences) > 0
	s.differences = append(s.differences, x.hpaDifferences(object)...)
	return s
}

func hasCounts(cell *matrix.Cell) bool { return len(cell.Scaling) > 0 }

func (s scaling) details() []detail {
	var details []detail
	for _, line := range s.lines {
		details = append(details, prose("scaling", line)...)
	}
	for _, line := range s.ofTriggers {
		details = append(details, prose("trigger", line)...)
	}
	return slices.Concat(details, s.timelineDetails(), s.differences)
}

func (s scaling) timelineDetails() []detail {
	return lo.FlatMap(s.timelines, func(line string, _ int) []detail { return prose("timeline", line) })
}

func timelineOf(cell *matrix.Cell) string {
	if cell.Timeline == nil && cell.NoTimeline != "" {
		return "none: " + cell.NoTimeline
	}
	return scalingtext.Timeline(cell)
}

// saidByPairs returns each text that any of the cells gives. One that not all give names its pairs.
func (x *index) saidByPairs(object []*matrix.Cell, say func(*matrix.Cell) string) (texts []string) {
	for _, v := range variantsOf(object, func(cell *matrix.Cell) (string, bool) { return say(cell), say(cell) != "" }) {
		if len(v.cells) < len(object) {
			v.value += " (on " + x.pairs(v.cells) + ")"
		}
		texts = append(texts, v.value)
	}
	return texts
}

func triggersOf(object []*matrix.Cell) []matrix.Trigger {
	return slices.MaxFunc(object, func(a, b *matrix.Cell) int { return len(a.Triggers) - len(b.Triggers) }).Triggers
}

func (x *index) triggersAlone(object []*matrix.Cell) (texts []string) {
	for i := range triggersOf(object) {
		texts = append(texts, x.saidByPairs(object, func(cell *matrix.Cell) string { return scalingtext.Alone(cell, i) })...)
	}
	return texts
}

// triggerDifferences gives the counts of each trigger that scales otherwise, alone, on some pair.
func (x *index) triggerDifferences(object []*matrix.Cell) (details []detail) {
	for i, trigger := range triggersOf(object) {
		var lines []string
		for _, v := range variantsOf(object, func(cell *matrix.Cell) (string, bool) {
			line := scalingtext.LineOfTrigger(cell, i)
			return line, line != "" && len(cell.MissingLoads) == 0
		}) {
			lines = append(lines, fmt.Sprintf("on %s: %s", x.pairs(v.cells), v.value))
		}
		if len(lines) > 1 {
			details = append(details, differs(scalingtext.TriggerName(i, trigger.Type)+" alone", lines)...)
		}
	}
	return details
}

// withoutRepeats drops from a cell's details the warning that the differences have explained.
func (s scaling) withoutRepeats(cell *matrix.Cell, details []detail) []detail {
	for _, quote := range cell.Evidence.Quotes {
		if s.explainsWarning && quote.Warning == matrix.ScalingDiffers {
			details = lo.Without(details, warning(quote))
		}
	}
	return details
}

// ownScaling is the line of a cell that is shown without the other cells of its object.
func ownScaling(cell *matrix.Cell) []detail { return prose("scaling", scalingtext.Line(cell)) }

// sharedCounts are counts that each of some cells has, and no other cell of their object.
type sharedCounts struct {
	cells  []*matrix.Cell
	pairs  string
	counts []scalingtext.Count
}

// countsByPairs gives each count the pairs that have it, so that none is shown for a pair that
// lacks it. A load is disputed if it has several counts. What most pairs agree on comes first.
func (x *index) countsByPairs(object []*matrix.Cell) (agreed, disputed []sharedCounts) {
	add := func(list []sharedCounts, cells []*matrix.Cell, count scalingtext.Count) []sharedCounts {
		for i := range list {
			if slices.Equal(list[i].cells, cells) {
				list[i].counts = append(list[i].counts, count)
				return list
			}
		}
		return append(list, sharedCounts{cells, x.pairs(cells), []scalingtext.Count{count}})
	}
	for _, point := range scalingtext.Points(object...) {
		variants := variantsOf(object, func(cell *matrix.Cell) (int, bool) { return scalingtext.At(cell, point) })
		for _, v := range variants {
			count := scalingtext.Count{Point: point, Replicas: v.value}
			if len(variants) == 1 {
				agreed = add(agreed, v.cells, count)
			} else {
				disputed = add(disputed, v.cells, count)
			}
		}
	}
	slices.SortStableFunc(agreed, func(a, b sharedCounts) int { return len(b.cells) - len(a.cells) })
	return agreed, disputed
}

// variant is one value of something, and the cells that have it.
type variant[T comparable] struct {
	value T
	cells []*matrix.Cell
}

// variantsOf leaves out the cells that have no value, because absence is not a difference.
func variantsOf[T comparable](cells []*matrix.Cell, valueOf func(*matrix.Cell) (T, bool)) []variant[T] {
	var variants []variant[T]
	for _, cell := range cells {
		value, found := valueOf(cell)
		if !found {
			continue
		}
		position := slices.IndexFunc(variants, func(v variant[T]) bool { return v.value == value })
		if position < 0 {
			variants = append(variants, variant[T]{value, []*matrix.Cell{cell}})
		} else {
			variants[position].cells = append(variants[position].cells, cell)
		}
	}
	return variants
}

func differs(what string, lines []string) []detail {
	if len(lines) == 0 {
		return nil
	}
	return []detail{{"differs", what + "\n" + strings.Join(lines, "\n"), code}}
}

// scalesDifferently reports whether two pairs have other replicas for an object of this name.
func (x *index) scalesDifferently(name string) bool {
	return slices.ContainsFunc(bySubject(filter(x.byName[name], hasCounts)), verdict.HaveOtherReplicas)
}

func (x *index) requestDifferences(object []*matrix.Cell) []detail {
	var details []detail
	for i, trigger := range triggersOf(object) {
		var lines []string
		for _, v := range variantsOf(object, func(cell *matrix.Cell) (string, bool) {
			request := scalingtext.Request(cell, i)
			return request, request != ""
		}) {
			lines = append(lines, fmt.Sprintf("on %s: %s", x.pairs(v.cells), v.value))
		}
		if len(lines) > 1 {
			details = append(details, differs("the request of "+scalingtext.TriggerName(i, trigger.Type), lines)...)
		}
	}
	return details
}

// hpaDifferences gives a line to each field on which the HPAs of one object differ.
func (x *index) hpaDifferences(object []*matrix.Cell) []detail {
	specs := map[*matrix.Cell]hpaspec.Fields{}
	allFields := hpaspec.Fields{}
	for _, cell := range object {
		specs[cell] = hpaspec.Read(cell.Evidence.HPA)
		maps.Copy(allFields, specs[cell])
	}
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(allFields)) {
		var sides []string
		for _, v := range variantsOf(object, func(cell *matrix.Cell) (string, bool) {
			return cmp.Or(specs[cell][path], "none"), specs[cell] != nil
		}) {
			sides = append(sides, v.value+" on "+x.pairs(v.cells))
		}
		if len(sides) > 1 {
			lines = append(lines, path+": "+strings.Join(sides, "; "))
		}
	}
	return differs("the HPA's spec", lines)
}
