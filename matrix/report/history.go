package report

import (
	"fmt"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// shownCounts is enough to see that a target flaps.
const shownCounts = 12

// replicasOverTime gives each count with its time, and names each step in which one came.
func replicasOverTime(cell *matrix.Cell) []detail {
	var text strings.Builder
	for i, count := range cell.Evidence.Replicas {
		switch {
		case i == shownCounts:
			fmt.Fprintf(&text, ", and %d more", len(cell.Evidence.Replicas)-i)
			return []detail{{Label: "replicas", Text: text.String()}}
		case i == 0:
			fmt.Fprintf(&text, "step %d: ", count.Step)
		case count.Step != cell.Evidence.Replicas[i-1].Step:
			fmt.Fprintf(&text, "; step %d: ", count.Step)
		default:
			text.WriteString(", ")
		}
		fmt.Fprintf(&text, "%d at %.1f s", count.Replicas, count.Seconds)
	}
	return withText(detail{Label: "replicas", Text: text.String()})
}
