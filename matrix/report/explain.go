package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// These limit what is shown of a log's errors that match no known problem.
const (
	shownErrors  = 10
	shownLetters = 500
)

// Explain writes, as plain text, the known problems of the results that a message or a log shows.
// It reports whether there is one; a problem that only shares words with the text is none.
func Explain(w io.Writer, results *matrix.Results, text string, colour bool) (found bool, err error) {
	x := newIndex(results)
	return x.explain(w, x.searchIndex(), text, colour)
}

func (x *index) explain(w io.Writer, known *explain.Index, text string, colour bool) (found bool, err error) {
	matches, byWords := known.Search(text)
	found = len(matches) > 0

	t := terminal{colour: colour}
	if !found {
		t.line(span{"No known problem matches.", bold})
		t.line()
	}
	// The problems that share an everyday cause follow it together.
	for _, alike := range lo.PartitionBy(matches, func(match explain.Match) string { return match.UsualCause }) {
		if usual := alike[0].UsualCause; usual != "" {
			t.paragraph(span{text: usual}, span{"First: ", bold})
			t.line(span{text: "If it is not that:"})
			t.line()
		}
		for _, match := range alike {
			t.hit(x, match, verdict.KnownIssue)
		}
	}
	if len(byWords) > 0 {
		t.line(span{"These only share words with it, and may have nothing to do with it:", bold})
		t.line()
	}
	for _, hit := range byWords {
		t.hit(x, explain.Match{Hit: hit}, verdict.Inconclusive)
	}
	if isLog := strings.Contains(strings.TrimSpace(text), "\n"); isLog {
		t.unknownErrors(known.UnknownErrors(text))
	}
	if !found {
		t.line(span{text: "To see what KEDA does with your own manifests:"})
		t.line(spaces(2), span{text: checkCommand})
	}
	_, err = io.WriteString(w, strings.TrimRight(t.String(), "\n")+"\n")
	return found, err
}

func (t *terminal) hit(x *index, match explain.Match, state verdict.State) {
	heading := strings.Trim(match.Name+": "+match.Title, ": ")
	if match.Times > 1 {
		heading += fmt.Sprintf(" (%d times)", match.Times)
	}
	t.paragraph(span{heading, bold}, bullet(state))
	t.labelled(4, x.hitDetails(match.Hit))
	t.line()
}

func (t *terminal) unknownErrors(errors []*explain.LoggedError) {
	if len(errors) == 0 {
		return
	}
	t.line(span{"Errors in the log that match no known problem:", bold})
	for _, logged := range errors[:min(len(errors), shownErrors)] {
		text := logged.Text
		if letters := []rune(text); len(letters) > shownLetters {
			text = string(letters[:shownLetters]) + "…"
		}
		t.paragraph(span{text: text}, span{fmt.Sprintf("%7d × ", logged.Times), faint})
	}
	if more := len(errors) - shownErrors; more > 0 {
		t.line(spaces(10), span{fmt.Sprintf("and %d more", more), faint})
	}
	t.line()
}
