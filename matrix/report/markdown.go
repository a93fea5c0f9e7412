package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/matrix"
)

// markdownLimit leaves room for the closing note under GitHub's 1 MiB for a step summary.
const markdownLimit = 1<<20 - 1024

// part is Markdown that stands on its own, so that it can be left out. Extras go first.
type part struct {
	text  string
	extra bool
}

func markdown(x *index) string {
	opening := fmt.Sprintf("# %s\n\n%s\n", x.title(), x.summary())
	if len(x.runs) == 0 {
		return opening
	}
	parts := []part{{text: opening + markdowntext.Inline(x.provenance()) + "\n"}, {text: x.markdownOverview()}}
	if x.isCheck() {
		return fit(append(parts, x.markdownObjects()...))
	}
	return fit(slices.Concat(parts, x.markdownAttention(), x.markdownScenarios()))
}

// fit joins as many parts as the limit allows, and says how many it left out.
func fit(parts []part) string {
	kept, room := make([]bool, len(parts)), markdownLimit
	for _, extra := range []bool{false, true} {
		for i, p := range parts {
			if p.extra == extra && len(p.text) < room && (!extra || kept[i-1]) {
				kept[i], room = true, room-len(p.text)-1
			}
		}
	}
	var texts []string
	for i, p := range parts {
		if kept[i] {
			texts = append(texts, p.text)
		}
	}
	if missing := len(parts) - len(texts); missing > 0 {
		texts = append(texts, fmt.Sprintf("**This page leaves out %s to stay under 1 MiB.** `--format html` shows everything.\n", plural(missing, "part")))
	}
	return strings.Join(texts, "\n")
}

func (x *index) markdownOverview() string {
	if !x.isCheck() {
		return x.markdownGrid(x.squareText) + "\n" + x.statusLegend() + "\n"
	}
	return x.markdownGrid(x.withWindow(func(at square) string { return joinMarks(x.marks(at)) })) +
		"\n" + x.legend(x.marks) + ". A number counts objects. " + windowLegend + "\n"
}

const windowLegend = `**\[Brackets\]** mark the window that KEDA documents.`

func (x *index) withWindow(content func(square) string) func(square) string {
	return func(at square) string {
		if x.documented(at) {
			return `**\[` + content(at) + `\]**`
		}
		return content(at)
	}
}

func (x *index) markdownGrid(content func(square) string) string {
	var grids []string
	parts := x.columns.parts()
	for _, releases := range parts {
		grid := "| Kubernetes ↓ KEDA → |"
		for _, keda := range releases {
			grid += " " + markdowntext.Inline(string(keda)) + " |"
		}
		grid += "\n|---|" + strings.Repeat(":-:|", len(releases)) + "\n"
		var previous string
		var alike []matrix.Version
		var rows []string
		for _, minor := range x.rows.versions {
			row := x.markdownRow(minor, releases, content)
			// In a grid so large that it is split, neighbours that say the same share a row.
			if len(parts) > 1 && row == previous && follows(alike[len(alike)-1], minor) {
				rows = rows[:len(rows)-1]
			} else {
				alike = nil
			}
			alike, previous = append(alike, minor), row
			rows = append(rows, "| **"+x.rows.ranges(alike)[0]+"** |"+row+"\n")
		}
		grids = append(grids, grid+strings.Join(rows, ""))
	}
	return strings.Join(grids, "\n")
}

func (x *index) markdownRow(minor matrix.Version, releases []matrix.Version, content func(square) string) string {
	var row strings.Builder
	for _, keda := range releases {
		row.WriteString(" " + content(square{minor, keda}) + " |")
	}
	return row.String()
}

func (x *index) markdownFinding(subject string, f finding, more ...detail) string {
	cell := f.first()
	title := fmt.Sprintf("%s%s on %s", subject, judged(cell), x.pairs(f.cells))
	return stateOf(cell).symbol() + " " + markdowntext.Inline(title) + "\n" + markdownDetails(slices.Concat(f.details, more))
}

func (x *index) markdownAttention() []part {
	obstacles, findings := x.attention()
	var parts []part
	for _, f := range findings {
		parts = append(parts, part{text: x.markdownFinding(f.first().Scenario+": ", f, append(logs(f.cells...), x.reproduce(f.first()))...)})
	}
	for _, f := range obstacles {
		parts = append(parts, part{text: x.markdownFinding("", f, logs(f.cells...)...)})
	}
	parts = append(parts, x.markdownGaps()...)
	if parts == nil {
		return nil
	}
	return append([]part{{text: "## Needs attention\n"}}, parts...)
}

func (x *index) markdownGaps() []part {
	gaps := x.gaps()
	if gaps == "" {
		return nil
	}
	return []part{{text: inconclusive.symbol() + " " + markdowntext.Inline(gaps) + "\n"}}
}

var anchorName = regexp.MustCompile(`^[a-z0-9-]+$`)

func (x *index) markdownScenarios() []part {
	var contents strings.Builder
	var sections []part
	contents.WriteString("## Scenarios\n\nIn a scenario's grid, ⚑ marks a warning and – a pair that it does not apply to. " + windowLegend + "\n\n| Scenario | What happens |\n|---|---|\n")
	obstacles, cells := x.obstacles(x.runs...)
	tried := map[string][]*matrix.Cell{}
	for _, cell := range cells {
		tried[cell.Scenario] = append(tried[cell.Scenario], cell)
	}
	for _, name := range x.names {
		label, sentence := markdowntext.Inline(name), markdowntext.Inline(x.sentence(name))
		if anchorName.MatchString(name) {
			label = fmt.Sprintf("[%s](#%[1]s)", name)
		}
		fmt.Fprintf(&contents, "| %s | %s |\n", label, sentence)
		description := x.Scenarios[name]
		details := slices.Concat(withText(detail{Label: "case", Text: description.Title}), x.about(name))
		sections = append(sections,
			part{text: fmt.Sprintf("### %s\n\n%s\n%s", markdowntext.Inline(name), sentence, markdownDetails(details))},
			part{text: x.markdownEvidence(name, tried[name]), extra: true})
	}
	obstacles = slices.DeleteFunc(obstacles, func(f finding) bool { return stateOf(f.first()) != incompatible })
	if len(obstacles) > 0 {
		sections = append(sections, part{text: "## Incompatible pairs\n"})
	}
	for _, f := range obstacles {
		sections = append(sections, part{text: x.markdownFinding("", f)})
	}
	return append([]part{{text: contents.String()}}, sections...)
}

// markdownEvidence is a scenario's grid, and the newest cell of each kind as an example.
func (x *index) markdownEvidence(name string, cells []*matrix.Cell) string {
	var text strings.Builder
	about := x.about(name)
	text.WriteString("<details><summary>Grid and evidence</summary>\n\n")
	text.WriteString(x.markdownGrid(x.withWindow(func(at square) string {
		labels := distinct(x.bySlot[slot{name, at}], squareLabel)
		if len(labels) == 0 {
			return notRun.symbol()
		}
		return markdowntext.Inline(strings.Join(labels, " / "))
	})))
	for _, alike := range groupBy(cells, func(cell *matrix.Cell) string { return fmt.Sprint(headline(cell), cell.Verdict, cell.Cause) }) {
		cell := alike[len(alike)-1]
		title := fmt.Sprintf("%s on %s", judged(cell), setupOf(cell))
		if len(alike) > 1 {
			title += fmt.Sprintf(" and %d more", len(alike)-1)
		}
		details := slices.DeleteFunc(x.details(cell), func(d detail) bool { return slices.Contains(about, d) })
		fmt.Fprintf(&text, "\n%s %s\n%s", stateOf(cell).symbol(), markdowntext.Inline(title), markdownDetails(slices.Concat(ownScaling(cell), details, versions(cell), []detail{x.reproduce(cell)})))
	}
	text.WriteString("\n</details>\n")
	return text.String()
}

func squareLabel(cell *matrix.Cell) string {
	s := stateOf(cell)
	label := s.symbol()
	if s != incompatible && cell.Outcome != matrix.NotRun && (s != ok || cell.Outcome != matrix.Created) {
		label += " " + string(cell.Outcome)
	}
	if len(cell.Warnings) > 0 {
		label += " ⚑"
	}
	return label
}

func (x *index) markdownObjects() []part {
	obstacles, cells := x.obstacles(x.runs...)
	parts := []part{{text: "## Findings\n"}}
	for _, f := range obstacles {
		parts = append(parts, part{text: x.markdownFinding("", f)})
	}
	parts = append(parts, x.markdownGaps()...)
	for _, object := range objects(cells) {
		scales := x.scalingOf(object)
		text := fmt.Sprintf("### %s %s\n%s", x.objectState(object).symbol(), markdowntext.Inline(object[0].Scenario),
			markdownDetails(slices.Concat(withText(detail{Label: "origin", Text: object[0].Origin}), scales.details(), supplied(object...))))
		details := func(cell *matrix.Cell) []detail { return scales.withoutRepeats(x.details(cell)) }
		for _, f := range gather(object, details) {
			text += "\n" + x.markdownFinding("", f)
		}
		parts = append(parts, part{text: text})
	}
	return parts
}
