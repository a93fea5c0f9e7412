package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// fewRuns is how many runs still get a row for each scenario.
const fewRuns = 4

type tableWriter struct {
	terminal
	*index
}

func table(x *index, colour bool) string {
	t := &tableWriter{terminal{colour: colour}, x}
	hasGrid := !x.isCheck() && len(x.runs) > fewRuns
	switch {
	case len(x.runs) == 0:
		return x.summary() + "\n"
	case x.isCheck():
		t.check()
	case !hasGrid:
		for _, r := range x.runs {
			t.run(r)
		}
	default:
		t.grid()
		t.needsAttention()
	}
	if gaps := x.gaps(); gaps != "" {
		t.paragraph(span{text: gaps}, bullet(inconclusive))
		t.line()
	}
	// The grid has a legend of its own.
	if !hasGrid && slices.ContainsFunc(x.cells, hasUnreadTrigger) {
		t.paragraph(span{notRead.meaning(), faint}, bullet(notRead))
	}
	t.paragraph(span{x.summary(), bold})
	t.paragraph(span{x.provenance(), faint})
	return t.String()
}

func (t *tableWriter) heading(r run) {
	text := fmt.Sprintf("Kubernetes %s with KEDA %s", r.kubernetes, r.keda)
	if slices.ContainsFunc(t.runs, func(other run) bool { return other.backend != r.backend }) {
		text += ", backend " + r.backend
	}
	if slices.ContainsFunc(t.runs, func(other run) bool { return other.settings != r.settings }) {
		text += ", " + settingsOf(r.cells[0])
	}
	t.line(span{text, bold})
	t.line()
}

func (t *tableWriter) run(r run) {
	t.heading(r)
	obstacles, cells := t.obstacles(r)
	for _, obstacle := range obstacles {
		t.obstacle(obstacle)
	}
	if len(cells) == 0 {
		return
	}
	rows := [][]span{{{"SCENARIO", faint}, {"OUTCOME", faint}, {"VERDICT", faint}, {"WARNINGS", faint}}}
	for _, cell := range cells {
		rows = append(rows, []span{
			{text: cell.Scenario}, {string(cell.Outcome), stateOf(cell).style()}, {text: verdictText(cell)}, {text: joinNames(cell.Warnings)},
		})
	}
	rows = columns(rows)
	t.line(append([]span{spaces(2)}, rows[0]...)...)
	for i, cell := range cells {
		t.line(append([]span{bullet(stateOf(cell))}, rows[i+1]...)...)
		t.replicas(scalingtext.Line(cell))
		details := slices.Concat(withText(detail{Label: "origin", Text: cell.Origin}), t.expectation(cell), worthPrinting(cell), t.advice(cell))
		if t.isChecked(cell) {
			details = append(details, supplied(cell)...)
		}
		if isAlarming(cell) {
			details = append(details, logs(cell)...)
		}
		t.labelled(4, details)
	}
	t.line()
}

// worthPrinting is a cell's evidence, less the suite's own message that all went well.
func worthPrinting(cell *matrix.Cell) []detail {
	wentWell := stateOf(cell).isExpected() && (cell.Outcome == matrix.Created || cell.Outcome == matrix.Deleted)
	unquoted := len(cell.Warnings) > 0 && len(cell.Evidence.Quotes) == 0
	details := slices.DeleteFunc(evidence(cell), func(d detail) bool { return wentWell && !unquoted && d.Label == "message" })
	return append(details, unreadTriggers(cell)...)
}

// replicas prints a line of replicas by load. It has no label, so that the default loads fit the width.
func (t *tableWriter) replicas(line string) {
	if line != "" {
		t.paragraph(span{text: line}, spaces(4))
	}
}

func bullet(s state) span { return span{s.symbol() + " ", s.style()} }

func (t *tableWriter) obstacle(f finding) {
	cell := f.first()
	t.paragraph(span{text: judged(cell) + " on " + t.pairs(f.cells)}, bullet(stateOf(cell)))
	t.labelled(4, f.details)
	if isAlarming(cell) {
		t.labelled(4, logs(f.cells...))
	}
	t.line()
}

func (t *tableWriter) grid() {
	for _, releases := range t.columns.parts() {
		t.gridOf(releases)
	}
	t.paragraph(span{t.statusLegend(), faint})
	t.line()
}

func (t *tableWriter) gridOf(releases []matrix.Version) {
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
	for _, row := range columns(rows) {
		t.line(row...)
	}
	t.line()
}

func (t *tableWriter) squareStyle(at square) style {
	for _, m := range t.issues(at) {
		if m.State == unexpected || m.State == inconclusive {
			return m.State.style()
		}
	}
	return t.status(at).style()
}

func joinMarks(marks []mark) string {
	var texts []string
	for _, m := range marks {
		texts = append(texts, m.String())
	}
	return strings.Join(texts, " ")
}

func (t *tableWriter) needsAttention() {
	obstacles, findings := t.attention()
	for _, f := range findings {
		cell := f.first()
		t.paragraph(span{text: fmt.Sprintf("%s: %s on %s", cell.Scenario, judged(cell), t.pairs(f.cells))}, bullet(stateOf(cell)))
		t.labelled(4, slices.Concat(f.details, logs(f.cells...)))
		t.line()
	}
	for _, obstacle := range obstacles {
		t.obstacle(obstacle)
	}
}

// check prints each object once, and under it each different thing that happened to it.
func (t *tableWriter) check() {
	if len(t.runs) == 1 {
		t.heading(t.runs[0])
	}
	obstacles, cells := t.obstacles(t.runs...)
	for _, obstacle := range obstacles {
		t.obstacle(obstacle)
	}
	for _, object := range objects(cells) {
		scales := t.scalingOf(object)
		findings := gather(object, func(cell *matrix.Cell) []detail {
			return append(scales.withoutRepeats(worthPrinting(cell)), t.advice(cell)...)
		})
		if len(t.runs) == 1 && len(findings) == 1 {
			t.object(object, outcomeSpan(object[0]))
			t.replicas(scales.common)
			t.labelled(4, slices.Concat(scales.differences, findings[0].details, supplied(object...)))
		} else {
			t.object(object, span{})
			t.replicas(scales.common)
			t.labelled(4, slices.Concat(scales.differences, supplied(object...)))
			for _, f := range findings {
				t.paragraph(span{text: " on " + t.pairs(f.cells)}, spaces(2), outcomeSpan(f.first()))
				t.labelled(4, f.details)
			}
		}
		t.line()
	}
	t.labelled(0, logs(slices.DeleteFunc(cells, func(cell *matrix.Cell) bool { return !isAlarming(cell) })...))
}

// outcomeSpan is a checked object's outcome. Its colour tells any other verdict than "accepted".
func outcomeSpan(cell *matrix.Cell) span {
	if cell.Accepted {
		return span{judged(cell), stateOf(cell).style()}
	}
	return span{headline(cell), stateOf(cell).style()}
}

// object prints an object's name, outcome and origin, on one line if they fit.
func (t *tableWriter) object(cells []*matrix.Cell, outcome span) {
	line := []span{bullet(t.objectState(cells)), {cells[0].Scenario, bold}}
	used := line[0].width() + line[1].width()
	for _, field := range []span{outcome, {cells[0].Origin, faint}} {
		if field.text == "" {
			continue
		}
		if used+2+field.width() > terminalWidth {
			t.line(line...)
			line, used = nil, 0
		}
		line, used = append(line, spaces(2), field), used+2+field.width()
	}
	t.line(line...)
}
