package report

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/annotation"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// github is the table, for the job's log, and an annotation for each entry. The worst come first,
// as GitHub shows only ten of each level.
func github(x *index, verbose bool) string {
	var text strings.Builder
	text.WriteString(table(x, Terminal{Verbose: verbose}))
	if x.failsForTryingNothing() {
		text.WriteString(annotation.Annotation{Level: annotation.Error, Title: "nothing was tried", Message: nothingTried}.String() + "\n")
	}
	blocked, cells := x.splitBlocked(x.clusters...)
	for _, e := range blocked {
		text.WriteString(x.annotate(e, "every "+x.noun(), ""))
	}
	for _, subject := range worstSubjectsFirst(cells) {
		// A pull request is told only of what it brings.
		if x.Base != nil {
			subject = filter(subject, func(cell *matrix.Cell) bool { return len(verdict.NewSinceBase(*cell)) > 0 })
		}
		for _, e := range entriesOf(subject, x.details) {
			text.WriteString(x.annotate(e, e.first().Scenario, e.first().Origin))
		}
	}
	return text.String()
}

// annotate returns a line, or nothing if the cells are fine.
func (x *index) annotate(e entry, subject, origin string) string {
	level := levelOf(e.first())
	if level == "" {
		return ""
	}
	title := subject + ": " + x.entryTitle(e)
	// The job's log shows no title, so the message repeats it.
	message := title
	if details := slices.Concat(e.details, supplied(e.cells...)); len(details) > 0 {
		message += "\n" + joinDetails(details, "\n")
	}
	return annotation.Annotation{Level: level, Origin: origin, Title: title, Message: message}.String() + "\n"
}

// levelOf is an error exactly when the cell sets the exit status.
func levelOf(cell *matrix.Cell) annotation.Level {
	switch {
	case verdict.Fails(cell.Verdict):
		return annotation.Error
	case cell.Accepted:
		return annotation.Notice
	case cell.Verdict == matrix.VerdictKnownIssue, len(cell.Warnings) > 0:
		return annotation.Warning
	case !verdict.IsWhollyRead(*cell):
		return annotation.Notice
	}
	return ""
}
