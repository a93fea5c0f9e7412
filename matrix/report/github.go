package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/annotation"
	"github.com/keda-compat/keda-compat/matrix"
)

// github is the table, for the job's log, and an annotation for each finding. The worst come first,
// as GitHub shows only ten of each level.
func github(x *index) string {
	var text strings.Builder
	text.WriteString(table(x, false))
	obstacles, cells := x.obstacles(x.runs...)
	for _, f := range obstacles {
		text.WriteString(x.annotate(f, "every "+x.noun(), ""))
	}
	for _, object := range objects(cells) {
		for _, f := range gather(object, x.details) {
			text.WriteString(x.annotate(f, f.first().Scenario, f.first().Origin))
		}
	}
	return text.String()
}

// annotate returns a line, or nothing if the cells are fine.
func (x *index) annotate(f finding, subject, origin string) string {
	level := levelOf(f.first())
	if level == "" {
		return ""
	}
	title := fmt.Sprintf("%s: %s on %s", subject, judged(f.first()), x.pairs(f.cells))
	// The job's log shows no title.
	lines := []string{title}
	for _, d := range slices.Concat(f.details, supplied(f.cells...)) {
		lines = append(lines, d.Label+": "+d.Text)
	}
	return annotation.Annotation{Level: level, Origin: origin, Title: title, Message: strings.Join(lines, "\n")}.String() + "\n"
}

// levelOf is an error exactly when the cell sets the exit status.
func levelOf(cell *matrix.Cell) annotation.Level {
	switch {
	case cell.Verdict == matrix.VerdictUnexpected, cell.Verdict == matrix.VerdictInconclusive:
		return annotation.Error
	case cell.Accepted:
		return annotation.Notice
	case cell.Verdict == matrix.VerdictKnownIssue, len(cell.Warnings) > 0:
		return annotation.Warning
	case hasUnreadTrigger(cell):
		return annotation.Notice
	}
	return ""
}
