package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// github is the table, for the job's log, and a workflow command for each finding, which GitHub
// Actions shows on its file and line. The worst come first, as it shows only so many of them.
func github(x *index) string {
	obstacles, cells := x.obstacles(x.runs...)
	var annotations []annotation
	for _, f := range obstacles {
		annotations = append(annotations, x.annotation(f, "every "+x.noun(), ""))
	}
	for _, object := range objects(cells) {
		for _, f := range gather(object, x.details) {
			annotations = append(annotations, x.annotation(f, f.first().Scenario, f.first().Origin))
		}
	}
	var text strings.Builder
	text.WriteString(table(x, false))
	for _, a := range annotations {
		if a.level != "" {
			text.WriteString(a.String() + "\n")
		}
	}
	return text.String()
}

// annotation has no level if there is nothing to say.
type annotation struct {
	level, origin, title, message string
}

func (x *index) annotation(f finding, subject, origin string) annotation {
	title := fmt.Sprintf("%s: %s on %s", subject, judged(f.first()), x.pairs(f.cells))
	// The log shows no title.
	lines := []string{title}
	for _, d := range slices.Concat(f.details, supplied(f.cells...)) {
		lines = append(lines, d.Label+": "+d.Text)
	}
	return annotation{levelOf(f.first()), origin, title, strings.Join(lines, "\n")}
}

// levelOf is "error" exactly when the cell sets the exit status.
func levelOf(cell *matrix.Cell) string {
	switch {
	case cell.Verdict == matrix.VerdictUnexpected, cell.Verdict == matrix.VerdictInconclusive:
		return "error"
	case cell.Accepted:
		return "notice"
	case cell.Verdict == matrix.VerdictKnownIssue, len(cell.Warnings) > 0:
		return "warning"
	case hasUnreadTrigger(cell):
		return "notice"
	}
	return ""
}

var (
	fileAndLine     = regexp.MustCompile(`^(.+?):(\d+)(?: |$)`)
	messageEscapes  = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (a annotation) String() string {
	property := func(text string) string { return propertyEscapes.Replace(plaintext.Line(text)) }
	place := ""
	match := fileAndLine.FindStringSubmatch(a.origin)
	if match != nil {
		place = fmt.Sprintf("file=%s,line=%s,", property(inWorkspace(match[1])), match[2])
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", a.level, place, property(a.title), messageEscapes.Replace(plaintext.Block(a.message)))
}

// inWorkspace names a file from the repository's root, as GitHub does, whichever directory a step runs in.
func inWorkspace(file string) string {
	// If either fails, the path is empty.
	absolute, _ := filepath.Abs(file)
	relative, _ := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute)
	return cmp.Or(relative, filepath.Clean(file))
}
