package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

var gapTexts = map[verdict.Gap]string{
	verdict.NoAnswer:      "not compared: neither run has an answer",
	verdict.NotWhollyRead: "not compared in full: something was not read",
	verdict.OtherLoads:    "not compared in full: the runs have counts at different loads",
	verdict.NoSignature:   "not compared in full: the words differ, and one run is too old to tell whether the cause does",
}

// RenderDiff writes the difference between two runs as plain text.
func RenderDiff(w io.Writer, diff verdict.RunDiff) error {
	var t terminal
	for _, c := range diff.Changed {
		t.text("%s: %s", comparisonTitle(c), changeText(outcomes(c.Before), outcomes(c.After), howOf(c.Change)))
		t.labelled(4, slices.Concat(prose("scaling", c.Change.Scaling.String()), diffSide("old", c.Before), diffSide("new", c.After)))
		t.line()
	}
	for _, c := range diff.Incomplete {
		t.paragraph(span{text: comparisonTitle(c) + ": " + gapTexts[c.Gap]})
		t.labelled(4, gapDetails(c))
		t.line()
	}
	listOneSided(&t, "old", diff.OnlyBefore)
	listOneSided(&t, "new", diff.OnlyAfter)
	if diff.OtherSettings > 0 {
		t.text("KEDA had other settings in the old and the new results for %d of the %d compared.", diff.OtherSettings, diff.Matched())
	}
	if diff.ExitStatus() == verdict.ExitInconclusive {
		t.text("Nothing was compared: no scenario has an answer on the same pair in both.")
	}
	incomplete := ""
	if n := len(diff.Incomplete); n > 0 {
		incomplete = fmt.Sprintf(" %d not compared in full,", n)
	}
	t.text("%d changed, %d unchanged,%s %d only in the old results, %d only in the new.",
		len(diff.Changed), diff.Unchanged, incomplete, len(diff.OnlyBefore), len(diff.OnlyAfter))
	_, err := io.WriteString(w, t.String())
	return err
}

func comparisonTitle(c verdict.Comparison) string {
	cell := c.After[0]
	return fmt.Sprintf("%s on %s/%s", cell.Scenario, cell.Kubernetes.Minor(), cell.KEDA)
}

func outcomeOf(cell *matrix.Cell) string { return string(cell.Outcome) }

func outcomes(cells []matrix.Cell) string {
	names := distinct(lo.ToSlicePtr(cells), outcomeOf)
	slices.Sort(names)
	return joinWithAnd(names)
}

func diffSide(label string, cells []matrix.Cell) []detail {
	var details []detail
	for _, cell := range lo.ToSlicePtr(cells) {
		text := fmt.Sprintf("%s on %s", headline(cell), setupOf(cell))
		if cell.Message != "" {
			text += ": " + cell.Message
		}
		details = append(details, prose(label, text)...)
	}
	return details
}

func gapDetails(c verdict.Comparison) []detail {
	if c.Gap == verdict.NoAnswer || c.Gap == verdict.NoSignature {
		return append(diffSide("old", c.Before), diffSide("new", c.After)...)
	}
	var details []detail
	for _, cell := range lo.ToSlicePtr(c.Before) {
		details = append(details, prose("old", scalingtext.Line(cell))...)
	}
	for _, cell := range lo.ToSlicePtr(c.After) {
		details = append(details, prose("new", scalingtext.Line(cell))...)
	}
	for _, cell := range lo.ToSlicePtr(slices.Concat(c.Before, c.After)) {
		details = append(details, notRead(cell)...)
	}
	return lo.Uniq(details)
}

func listOneSided(t *terminal, label string, cells []matrix.Cell) {
	for _, c := range newIndex(&matrix.Results{Cells: cells}).clusters {
		t.text("Ran only in the %s results, on %s:", label, c.setup)
		for _, alike := range lo.PartitionBy(c.cells, outcomeOf) {
			t.labelled(4, prose(outcomeOf(alike[0]), strings.Join(distinct(alike, nameOf), ", ")))
		}
		t.line()
	}
}
