package report

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// fewClusters is how many clusters still get a row for each scenario.
const fewClusters = 4

type tableWriter struct {
	terminal
	*index
	verbose bool
}

func table(x *index, how Terminal) string {
	t := &tableWriter{terminal{colour: how.Colour}, x, how.Verbose}
	hasGrid := !x.isCheck() && len(x.clusters) > fewClusters
	switch {
	case len(x.clusters) == 0:
		t.paragraph(span{x.summary(), bold})
		return t.String()
	case x.Base != nil:
		if t.verbose {
			t.printObjects()
		}
		t.printChanges()
	case x.isCheck():
		t.printObjects()
	case hasGrid:
		t.printGrid()
		t.printAttention()
	default:
		for _, c := range x.clusters {
			t.printCluster(c)
		}
	}
	if note := x.missingNote(); note != "" {
		t.paragraph(span{text: note}, bullet(verdict.Inconclusive))
		t.line()
	}
	// The grid has a legend of its own.
	if !hasGrid && (x.Base == nil || t.verbose) && slices.ContainsFunc(x.cells, func(cell *matrix.Cell) bool { return !verdict.IsWhollyRead(*cell) }) {
		t.paragraph(span{looks[verdict.NotRead].meaning, faint}, bullet(verdict.NotRead))
	}
	t.paragraph(span{x.provenance(), faint})
	t.paragraph(span{x.summary(), bold})
	return t.String()
}

func bullet(state verdict.State) span { return span{looks[state].symbol + " ", looks[state].style} }

func (t *tableWriter) printHeading(c cluster) {
	text := fmt.Sprintf("Kubernetes %s with KEDA %s", c.kubernetes, c.keda)
	if slices.ContainsFunc(t.clusters, func(other cluster) bool { return other.backend != c.backend }) {
		text += ", backend " + c.backend
	}
	if slices.ContainsFunc(t.clusters, func(other cluster) bool { return other.settings != c.settings }) {
		text += ", " + settingsOf(c.cells[0])
	}
	t.line(span{text, bold})
	t.line()
}

// printCluster prints a row for each scenario, with its evidence below.
func (t *tableWriter) printCluster(c cluster) {
	t.printHeading(c)
	blocked, cells := t.splitBlocked(c)
	t.printBlocked(blocked)
	if len(cells) == 0 {
		return
	}
	rows := [][]span{{{"SCENARIO", faint}, {"OUTCOME", faint}, {"VERDICT", faint}, {"WARNINGS", faint}}}
	for _, cell := range cells {
		rows = append(rows, []span{
			{text: cell.Scenario}, {string(cell.Outcome), lookOf(cell).style}, {text: verdictText(cell)}, {text: joinNames(t.warningsOf(cell))},
		})
	}
	rows = align(rows)
	t.line(append([]span{spaces(2)}, rows[0]...)...)
	for i, cell := range cells {
		t.line(append([]span{bullet(stateOf(cell))}, rows[i+1]...)...)
		if !t.verbose && !needsAttention(cell) {
			continue
		}
		t.printCounts(scalingtext.Line(cell))
		t.labelled(4, slices.Concat(origin(cell), t.expectation(cell), worthPrinting(cell), t.advice(cell)))
		if t.isChecked(cell) {
			t.labelled(4, supplied(cell))
		}
		if needsAttention(cell) {
			t.labelled(4, logs(cell))
		}
	}
	t.line()
}

// worthPrinting is a cell's evidence, less the suite's own message that all went well.
func worthPrinting(cell *matrix.Cell) []detail {
	wentWell := stateOf(cell).IsAsExpected() && (cell.Outcome == matrix.Created || cell.Outcome == matrix.Deleted)
	// Old results have the grounds of a warning only in the message.
	explainsWarning := len(cell.Warnings) > 0 && len(cell.Evidence.Quotes) == 0
	details := evidence(cell)
	if wentWell && !explainsWarning {
		details = lo.Without(details, message(cell))
	}
	return append(details, notRead(cell)...)
}

// printCounts prints lines of replicas by load. They have no label, so that the default loads fit the width.
func (t *tableWriter) printCounts(lines ...string) {
	for _, line := range lo.Compact(lines) {
		t.paragraph(span{text: line}, spaces(4))
	}
}

func (t *tableWriter) printBlocked(entries []entry) {
	for _, e := range entries {
		t.paragraph(span{text: t.entryTitle(e)}, bullet(stateOf(e.first())))
		t.labelled(4, e.details)
		if needsAttention(e.first()) {
			t.labelled(4, logs(e.cells...))
		}
		t.line()
	}
}

func (t *tableWriter) printGrid() {
	for _, releases := range t.columns.parts() {
		rows := [][]span{{{}}}
		for _, keda := range releases {
			rows[0] = append(rows[0], span{string(keda), bold})
		}
		for _, minor := range t.rows.versions {
			row := []span{{string(minor), bold}}
			for _, keda := range releases {
				at := square{minor, keda}
				row = append(row, span{t.squareText(at), t.squareStyle(at)})
			}
			rows = append(rows, row)
		}
		t.line(span{"Kubernetes ↓  KEDA →", faint})
		for _, row := range align(rows) {
			t.line(row...)
		}
		t.line()
	}
	t.paragraph(span{t.statusLegend(), faint})
	t.line()
}

func (t *tableWriter) squareStyle(at square) style {
	for _, m := range t.marksAfterStatus(at) {
		if m.State.NeedsAttention() {
			return looks[m.State].style
		}
	}
	return statusLooks[t.status(at)].style
}

func (t *tableWriter) printAttention() {
	blocked, others := t.attention()
	for _, e := range others {
		t.paragraph(span{text: e.first().Scenario + ": " + t.entryTitle(e)}, bullet(stateOf(e.first())))
		t.labelled(4, slices.Concat(e.details, logs(e.cells...)))
		t.line()
	}
	t.printBlocked(blocked)
}

// warningsOf leaves the routine ones to --verbose.
func (t *tableWriter) warningsOf(cell *matrix.Cell) []matrix.Warning {
	return filter(cell.Warnings, func(warning matrix.Warning) bool { return t.verbose || warning != matrix.RedundantUpdate })
}
