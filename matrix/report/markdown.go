package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// markdownLimit leaves room for the closing note under GitHub's 1 MiB for a step summary.
const markdownLimit = 1<<20 - 1024

// part is Markdown that stands on its own, so that it can be left out.
type part struct {
	text string
	// isExtra is set for a part that belongs to the one before, and is among the first to be left out.
	isExtra bool
}

func markdown(x *index) string {
	opening := fmt.Sprintf("# %s\n\n%s\n", x.title(), markdowntext.Inline(x.summary()))
	if len(x.clusters) == 0 {
		return opening
	}
	provenance := part{text: markdowntext.Inline(x.provenance()) + "\n"}
	head := []part{{text: opening + provenance.text}, {text: x.markdownOverview()}}
	switch {
	case x.Base != nil:
		folded := part{text: "<details><summary>Each object that was run</summary>\n"}
		return fit(slices.Concat([]part{{text: opening}}, x.markdownChanges(), []part{folded, provenance}, x.markdownObjects())) + "\n</details>\n"
	case x.Rehearsal != nil:
		return fit(slices.Concat(head[:1], x.markdownRehearsal()))
	case x.isCheck():
		return fit(append(head, x.markdownObjects()...))
	case len(x.names) <= fewScenarios:
		return fit(append(x.markdownScenarios(), part{text: markdowntext.Inline(x.summary()) + "\n" + provenance.text}))
	}
	return fit(slices.Concat(head, x.markdownAttention(), x.markdownProblems()))
}

// fit joins as many parts as the limit allows, and says how many it left out.
func fit(parts []part) string {
	kept := make([]bool, len(parts))
	room := markdownLimit
	for _, extras := range []bool{false, true} {
		for i, p := range parts {
			if p.isExtra == extras && len(p.text) < room && (!p.isExtra || kept[i-1]) {
				kept[i] = true
				room -= len(p.text) + len("\n")
			}
		}
	}
	texts := lo.FilterMap(parts, func(p part, i int) (string, bool) { return p.text, kept[i] })
	if leftOut := len(parts) - len(texts); leftOut > 0 {
		texts = append(texts, fmt.Sprintf("**This page leaves out %s to stay under 1 MiB.** `--format html` shows everything.\n", plural(leftOut, "part")))
	}
	return strings.Join(texts, "\n")
}

// unsafeInLink is what could end an autolink early.
var unsafeInLink = regexp.MustCompile(`[^!-~]|[<>]`)

// markdownDetails is a list, after an empty line.
func markdownDetails(details []detail) string {
	if len(details) == 0 {
		return ""
	}
	var list strings.Builder
	list.WriteString("\n")
	for _, d := range details {
		fmt.Fprintf(&list, "- **%s:**", markdowntext.Inline(d.Label))
		switch {
		case d.Kind == words || d.Kind == code:
			list.WriteString("\n" + markdowntext.Fenced("  ", "text", d.Text))
		case d.Kind == link && !unsafeInLink.MatchString(d.Text):
			list.WriteString(" <" + d.Text + ">\n")
		default:
			list.WriteString(" " + markdowntext.Inline(d.Text) + "\n")
		}
	}
	return list.String()
}

// markdownItem is a line with a state's symbol, and its details below.
func markdownItem(state verdict.State, title string, details ...[]detail) string {
	return looks[state].symbol + " " + markdowntext.Inline(title) + "\n" + markdownDetails(slices.Concat(details...))
}

func (x *index) markdownEntry(e entry, more ...detail) string {
	return markdownItem(stateOf(e.first()), x.entryTitle(e), e.details, more)
}

func (x *index) markdownMissing() []part {
	note := x.missingNote()
	if note == "" {
		return nil
	}
	return []part{{text: markdownItem(verdict.Inconclusive, note)}}
}

func (x *index) markdownAttention() []part {
	blocked, others := x.attention()
	var parts []part
	for _, e := range others {
		cell := e.first()
		title := cell.Scenario + ": " + x.entryTitle(e)
		parts = append(parts, part{text: markdownItem(stateOf(cell), title, e.details, logs(e.cells...), []detail{x.reproduce(cell)})})
	}
	for _, name := range distinct(lo.FlatMap(others, func(e entry, _ int) []*matrix.Cell { return e.cells }), nameOf) {
		if x.Scenarios[name].YAML != "" {
			parts = append(parts, part{text: markdowntext.Inline("The scenario "+name+":") + "\n\n" + markdowntext.Fenced("", "yaml", x.Scenarios[name].YAML)})
		}
	}
	for _, e := range blocked {
		parts = append(parts, part{text: x.markdownEntry(e, logs(e.cells...)...)})
	}
	parts = append(parts, x.markdownMissing()...)
	if parts == nil {
		return nil
	}
	return append([]part{{text: "## Needs attention\n"}}, parts...)
}

func (x *index) markdownObjects() []part {
	blocked, cells := x.splitBlocked(x.clusters...)
	parts := []part{{text: "## Findings\n"}}
	for _, e := range blocked {
		parts = append(parts, part{text: x.markdownEntry(e)})
	}
	parts = append(parts, x.markdownMissing()...)
	for _, object := range worstSubjectsFirst(cells) {
		scales := x.scalingOf(object)
		text := "### " + markdownItem(x.objectState(object), object[0].Scenario, origin(object[0]), scales.details(), supplied(object...))
		details := func(cell *matrix.Cell) []detail { return scales.withoutRepeats(cell, x.details(cell)) }
		for _, e := range entriesOf(object, details) {
			text += "\n" + x.markdownEntry(e)
		}
		parts = append(parts, part{text: text})
	}
	return parts
}
