package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// RenderChanges writes the difference between two runs as plain text.
func RenderChanges(w io.Writer, changes matrix.Changes) error {
	var t terminal
	for _, change := range changes.Changed {
		after := change.After[0]
		t.line(span{text: fmt.Sprintf("%s on %s/%s: %s → %s", after.Scenario, after.Kubernetes.Minor(), after.KEDA, outcomes(change.Before), outcomes(change.After))})
		t.labelled(4, slices.Concat(side("old", change.Before), side("new", change.After)))
		t.line()
	}
	listOneSided(&t, "old", changes.OnlyBefore)
	listOneSided(&t, "new", changes.OnlyAfter)
	if changes.OtherSettings > 0 {
		t.line(span{text: fmt.Sprintf("KEDA had other settings in the old and the new results for %d of the %d compared.", changes.OtherSettings, changes.Compared())})
	}
	if changes.Compared() == 0 {
		t.line(span{text: "Nothing was compared: no scenario ran on the same pair in both."})
	}
	t.line(span{text: fmt.Sprintf("%d changed, %d unchanged, %d only in the old results, %d only in the new.",
		len(changes.Changed), changes.Unchanged, len(changes.OnlyBefore), len(changes.OnlyAfter))})
	_, err := io.WriteString(w, t.String())
	return err
}

func outcomes(cells []matrix.Cell) string {
	var names []string
	for _, cell := range cells {
		names = append(names, string(cell.Outcome))
	}
	slices.Sort(names)
	return joinWithAnd(slices.Compact(names))
}

func side(label string, cells []matrix.Cell) []detail {
	var details []detail
	for _, cell := range cells {
		text := fmt.Sprintf("%s on %s", cell.Outcome, setupOf(&cell))
		if cell.Message != "" {
			text += ": " + cell.Message
		}
		details = append(details, detail{Label: label, Text: text})
	}
	return details
}

func listOneSided(t *terminal, label string, cells []matrix.Cell) {
	for _, r := range newIndex(&matrix.Results{Cells: cells}).runs {
		t.line(span{text: fmt.Sprintf("Ran only in the %s results, on %s:", label, r.setup)})
		for _, alike := range groupBy(r.cells, func(cell *matrix.Cell) string { return string(cell.Outcome) }) {
			names := distinct(alike, func(cell *matrix.Cell) string { return cell.Scenario })
			t.labelled(4, []detail{{Label: string(alike[0].Outcome), Text: strings.Join(names, ", ")}})
		}
		t.line()
	}
}
