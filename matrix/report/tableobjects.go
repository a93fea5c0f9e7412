package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// namedSharers is how many of the objects that share a warning are named.
const namedSharers = 8

// printObjects prints each object of a check once. Those that need attention come last, next to the conclusion.
func (t *tableWriter) printObjects() {
	if len(t.clusters) == 1 {
		t.printHeading(t.clusters[0])
	}
	blocked, cells := t.splitBlocked(t.clusters...)
	shared := t.sharedWarnings(cells)
	brief, detailed := lo.FilterReject(worstSubjectsFirst(cells), func(object []*matrix.Cell, _ int) bool {
		return !t.verbose && lo.EveryBy(object, func(cell *matrix.Cell) bool { return stateOf(cell).IsAsExpected() && verdict.IsFine(*cell) })
	})
	for _, object := range brief {
		t.printBriefly(object, shared)
	}
	if len(brief) > 0 {
		t.line()
	}
	t.printSharedWarnings(shared)
	t.printBlocked(blocked)
	for _, object := range detailed {
		t.printObject(object, shared)
		t.line()
	}
	t.labelled(0, logs(filter(cells, needsAttention)...))
}

// sharedWarning is one that several objects have in the same words.
type sharedWarning struct {
	quote matrix.Quote
	names []string
}

func (t *tableWriter) sharedWarnings(cells []*matrix.Cell) (shared []sharedWarning) {
	if t.verbose {
		return nil
	}
	names := map[matrix.Quote][]string{}
	var order []matrix.Quote
	for _, cell := range cells {
		for _, quote := range cell.Evidence.Quotes {
			if quote.Warning != matrix.ScalingDiffers && slices.Contains(t.warningsOf(cell), quote.Warning) && !repeatsAbsentServer(cell, quote) {
				order = append(order, quote)
				names[quote] = append(names[quote], cell.Scenario)
			}
		}
	}
	for _, quote := range lo.Uniq(order) {
		if sharers := lo.Uniq(names[quote]); len(sharers) > 1 {
			shared = append(shared, sharedWarning{quote, sharers})
		}
	}
	return shared
}

func (t *tableWriter) printSharedWarnings(shared []sharedWarning) {
	for _, w := range shared {
		names := strings.Join(w.names[:min(len(w.names), namedSharers)], ", ")
		if more := len(w.names) - namedSharers; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		t.paragraph(span{text: fmt.Sprintf("%s, on %s:", w.quote.Warning, names)}, span{"⚑ ", yellow})
		t.paragraph(span{text: w.quote.Text}, spaces(4))
		t.line()
	}
}

// ownDetails is what is to be said of a cell, less what is said elsewhere or left to --verbose.
func (t *tableWriter) ownDetails(cell *matrix.Cell, scales scaling, shared []sharedWarning) []detail {
	details := append(scales.withoutRepeats(cell, worthPrinting(cell)), t.advice(cell)...)
	for _, quote := range cell.Evidence.Quotes {
		isShared := slices.ContainsFunc(shared, func(w sharedWarning) bool { return w.quote == quote })
		if quote.Warning != "" && (isShared || !slices.Contains(t.warningsOf(cell), quote.Warning)) {
			details = lo.Without(details, warning(quote))
		}
	}
	return details
}

// printBriefly gives an object that works a line with its replicas, and below it only what is particular to it.
func (t *tableWriter) printBriefly(object []*matrix.Cell, shared []sharedWarning) {
	scales := t.scalingOf(object)
	name := []span{bullet(t.objectState(object)), {object[0].Scenario, bold}}
	notes := distinct(object, func(cell *matrix.Cell) string {
		return strings.TrimPrefix(pausedNote(cell)+madeUpNote(cell)+testsNote(cell)+sharedNote(cell, shared), ", ")
	})
	if len(notes) > 0 {
		name = append(name, span{" (" + strings.Join(notes, "; ") + ")", yellow})
	}
	lines := scales.lines
	if first := (span{text: lo.FirstOrEmpty(lines)}); len(lines) > 0 && widthOf(name)+2+first.width() <= terminalWidth {
		name = append(name, spaces(2), first)
		lines = lines[1:]
	}
	t.line(name...)
	t.printCounts(slices.Concat(lines, scales.ofTriggers)...)
	t.labelled(4, scales.timelineDetails())
	if scales.explainsWarning {
		t.labelled(4, scales.differences)
	}
	own := func(cell *matrix.Cell) []detail {
		return lo.Without(t.ownDetails(cell, scales, shared), message(cell))
	}
	for _, d := range lo.Uniq(lo.FlatMap(object, func(cell *matrix.Cell, _ int) []detail { return own(cell) })) {
		if on := filter(object, func(cell *matrix.Cell) bool { return slices.Contains(own(cell), d) }); len(on) < len(object) {
			d.Text += " (on " + t.pairs(on) + ")"
		}
		t.labelled(4, []detail{d})
	}
}

func pausedNote(cell *matrix.Cell) string {
	if verdict.IsPaused(*cell) {
		return ", paused"
	}
	return ""
}

// sharedNote names the warnings that are explained further down.
func sharedNote(cell *matrix.Cell, shared []sharedWarning) string {
	own := lo.FilterMap(shared, func(w sharedWarning, _ int) (matrix.Warning, bool) {
		return w.quote.Warning, slices.Contains(cell.Evidence.Quotes, w.quote)
	})
	if len(own) == 0 {
		return ""
	}
	return ", ⚑ " + joinNames(lo.Uniq(own))
}

func testsNote(cell *matrix.Cell) string {
	if len(cell.Tests) == 0 {
		return ""
	}
	return ", meets " + plural(len(cell.Tests), "test")
}

// printObject prints each different thing that happened to an object.
func (t *tableWriter) printObject(object []*matrix.Cell, shared []sharedWarning) {
	scales := t.scalingOf(object)
	entries := entriesOf(object, func(cell *matrix.Cell) []detail { return t.ownDetails(cell, scales, shared) })
	isAlike := len(t.clusters) == 1 && len(entries) == 1
	t.printName(bullet(t.objectState(object)), object, lo.Ternary(isAlike, outcomeSpan(object[0]), span{}))
	t.printCounts(slices.Concat(scales.lines, scales.ofTriggers)...)
	t.labelled(4, slices.Concat(scales.timelineDetails(), scales.differences))
	if isAlike {
		t.labelled(4, slices.Concat(entries[0].details, supplied(object...)))
		return
	}
	t.labelled(4, supplied(object...))
	for _, e := range entries {
		t.paragraph(span{text: " on " + t.pairs(e.cells)}, spaces(2), outcomeSpan(e.first()))
		t.labelled(4, e.details)
	}
}

// outcomeSpan is a checked object's outcome. Its colour tells any other verdict than "accepted".
func outcomeSpan(cell *matrix.Cell) span {
	if cell.Accepted {
		return span{headlineWithVerdict(cell), lookOf(cell).style}
	}
	return span{headline(cell), lookOf(cell).style}
}

// printName prints an object's name, outcome and origin, on one line if they fit.
func (t *tableWriter) printName(symbol span, object []*matrix.Cell, outcome span) {
	line := []span{symbol, {object[0].Scenario, bold}}
	for _, field := range []span{outcome, {object[0].Origin, faint}} {
		if field.text == "" {
			continue
		}
		if widthOf(line)+2+field.width() > terminalWidth {
			t.line(line...)
			line = nil
		}
		line = append(line, spaces(2), field)
	}
	t.line(line...)
}
