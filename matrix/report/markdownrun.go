package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// fewScenarios is how many still get a section each. A larger run is told by its problems.
const fewScenarios = 5

// markdownScenarios is for a maintainer's reply to a report: what happened where, and then how to see it again.
func (x *index) markdownScenarios() (parts []part) {
	blocked, cells := x.splitBlocked(x.clusters...)
	tried := lo.GroupBy(cells, nameOf)
	for _, name := range x.names {
		description := x.Scenarios[name]
		text := fmt.Sprintf("# %s\n\n%s\n", markdowntext.Inline(cmp.Or(description.Title, name)), markdowntext.Inline(x.sentence(name)))
		about := x.describe(explain.Advice{Problem: description.Problem()})
		// Releases often wrap one error in other words, and the newest stands for them all.
		kindOf := func(cell *matrix.Cell) string {
			return fmt.Sprint(cell.Outcome, cell.Verdict, cell.Problem, cell.Cause, verdict.RootCause(cmp.Or(cell.Signature, cell.Message)), cell.Scaling, notRead(cell))
		}
		worthTelling := filter(tried[name], func(cell *matrix.Cell) bool {
			return stateOf(cell) != verdict.NotApplicable && (stateOf(cell) != verdict.OK || len(worthPrinting(cell)) > 0 || hasCounts(cell))
		})
		for _, alike := range lo.PartitionBy(worthTelling, kindOf) {
			cell := alike[len(alike)-1]
			details := slices.Concat(ownScaling(cell), x.expectation(cell), worthPrinting(cell), lo.Without(x.advice(cell), about...))
			text += "\n" + markdownItem(stateOf(cell), x.entryTitle(entry{cells: alike}), details)
		}
		parts = append(parts, part{text: text + markdownDetails(about)})
		if len(tried[name]) > 0 {
			newestFirst := slices.Clone(tried[name])
			slices.Reverse(newestFirst)
			worst := verdict.Worst(newestFirst)
			parts = append(parts, part{text: markdowntext.Fenced("", "sh", x.script(worst)), isExtra: true})
		}
	}
	for _, e := range blocked {
		parts = append(parts, part{text: x.markdownEntry(e)})
	}
	return append(parts, x.markdownMissing()...)
}

// problemHeadings name the groups of known issues by the gravest outcome of each.
var problemHeadings = map[matrix.Outcome]string{
	matrix.Crash:    "KEDA crashes",
	matrix.Loop:     "KEDA rewrites the HPA in a loop",
	matrix.Wrong:    "It scales wrongly",
	matrix.Error:    "It is admitted, and then fails",
	matrix.NoHPA:    "It gets no HPA",
	matrix.Rejected: "It is refused",
}

// markdownProblems tells each known issue once, however many scenarios and pairs show it.
func (x *index) markdownProblems() (parts []part) {
	headingOf := func(p problem) string {
		return cmp.Or(problemHeadings[p.gravest().Outcome], "A mistake goes unnoticed")
	}
	for _, group := range lo.PartitionBy(x.problems(), headingOf) {
		parts = append(parts, part{text: fmt.Sprintf("## %s (%d)\n", headingOf(group[0]), len(group))})
		for _, p := range group {
			var where []detail
			for _, name := range p.scenarios() {
				where = append(where, detail{Label: name, Text: x.sentence(name)})
			}
			details := slices.Concat(where, x.describe(explain.Advice{Problem: p.Problem}))
			parts = append(parts, part{text: "### " + markdowntext.Inline(cmp.Or(p.Title, p.name)) + "\n" + markdownDetails(details)})
		}
	}
	blocked, _ := x.splitBlocked(x.clusters...)
	incompatible := filter(blocked, func(e entry) bool { return stateOf(e.first()) == verdict.Incompatible })
	if len(incompatible) > 0 {
		parts = append(parts, part{text: "## Incompatible pairs\n"})
	}
	for _, e := range incompatible {
		parts = append(parts, part{text: x.markdownEntry(e)})
	}
	return parts
}

func (x *index) markdownRehearsal() []part {
	var route strings.Builder
	for _, step := range x.Rehearsal.Steps {
		route.WriteString("- " + markdowntext.Inline(fmt.Sprintf("%s: Kubernetes %s with KEDA %s; %s", step.Name, step.Kubernetes, step.KEDA, step.Summary)) + "\n")
	}
	parts := []part{{text: "## Route\n\n" + route.String()}}
	for _, section := range x.Rehearsal.Sections {
		parts = append(parts, part{text: "## " + markdowntext.Inline(section.Heading) + "\n"})
		for _, e := range section.Entries {
			title := "**" + markdowntext.Inline(e.Object) + "** " + markdowntext.Inline(rehearsalHeadline(e))
			parts = append(parts, part{text: strings.TrimSpace(title) + "\n" + markdownDetails(rehearsalDetails(e))})
		}
	}
	return parts
}

func rehearsalHeadline(e matrix.RehearsalEntry) string {
	if e.At == "" {
		return e.Headline
	}
	return strings.TrimSuffix("at "+e.At+": "+e.Headline, ": ")
}

func rehearsalDetails(e matrix.RehearsalEntry) []detail {
	details := prose("origin", e.Origin)
	for _, given := range e.Details {
		switch {
		case given.Label == "report":
			details = append(details, reportLink(given.Text))
		case slices.Contains(matrix.Findings(), matrix.Outcome(given.Label)):
			details = append(details, detail{given.Label, given.Text, words})
		default:
			details = append(details, detail{Label: cmp.Or(given.Label, "seen"), Text: given.Text})
		}
	}
	return details
}
