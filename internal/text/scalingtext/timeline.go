package scalingtext

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// shownMoments is how many changes of one direction a line names.
const shownMoments = 6

// Duration reads "45 s", "4 min 30 s" or "2 h".
func Duration(seconds int) string {
	var parts []string
	if hours := seconds / 3600; hours > 0 {
		parts = append(parts, fmt.Sprint(hours, " h"))
	}
	if minutes := seconds / 60 % 60; minutes > 0 {
		parts = append(parts, fmt.Sprint(minutes, " min"))
	}
	if rest := seconds % 60; rest > 0 || seconds == 0 {
		parts = append(parts, fmt.Sprint(rest, " s"))
	}
	return strings.Join(parts, " ")
}

// Timeline words a cell's, as in "load 400 → 1 replica after 30 s, 40 after 2 min; back at load 0 → 0 after 5 min; ±45 s".
func Timeline(cell *matrix.Cell) string {
	timeline := cell.Timeline
	if timeline == nil {
		return ""
	}
	unit := UnitOf(cell)
	parts := []string{StepName(timeline.Trigger, timeline.Load) + " → " + moments(timeline.Up, unit)}
	if len(timeline.Up) > 0 && unit == Replicas {
		parts = append(parts, "back at load 0 → "+moments(timeline.Down, unit))
	}
	parts = append(parts, "each time may be off by "+Duration(timeline.Precision))
	return strings.Join(append(parts, timeline.Notes...), "; ")
}

// moments names the first and the last, and others at even distances between them.
func moments(all []matrix.Moment, unit Unit) string {
	if len(all) == 0 {
		return "no change"
	}
	shown := min(len(all), shownMoments)
	var texts []string
	for i := range shown {
		moment := all[i*(len(all)-1)/max(shown-1, 1)]
		amount := strconv.Itoa(moment.Replicas)
		if i == 0 {
			amount = unit.Amount(moment.Replicas)
		}
		texts = append(texts, amount+" after "+Duration(moment.Seconds))
	}
	return strings.Join(texts, ", ")
}
