package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/verdict/signature"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	checkCommand = "keda-compat check path/to/manifests --k8s VERSION --keda VERSION"
	shownErrors  = 10
	shownLetters = 500
)

// errorLine is a line at level error: zap's console and JSON forms, and klog's.
var errorLine = regexp.MustCompile(`(^|\s)(ERROR|E\d{4})\s|"level": ?"error"`)

// Explain writes, as plain text, the known problems of the results that a message or a log shows.
// It reports whether there is one; a problem that only shares words with the text is none.
func Explain(w io.Writer, results *matrix.Results, text string, colour bool) (found bool, err error) {
	x, t := newIndex(results), terminal{colour: colour}
	signs := x.signs()
	matches, byWords := search(signs, x.subjectHits(), text)
	if matches == nil {
		t.line(span{"No known problem matches.", bold})
		t.line()
	}
	for _, m := range matches {
		t.hit(m.hit, verdict.KnownIssue, m.times)
	}
	if len(byWords) > 0 {
		t.line(span{"These only share words with it, and may have nothing to do with it:", bold})
		t.line()
	}
	for _, h := range byWords {
		t.hit(h, verdict.Inconclusive, 1)
	}
	if strings.Contains(strings.TrimSpace(text), "\n") {
		t.otherErrors(unknownErrors(signs, text))
	}
	if matches == nil {
		t.line(span{text: "To see what KEDA does with your own manifests:"})
		t.line(spaces(2), span{text: checkCommand})
	}
	_, err = io.WriteString(w, strings.TrimRight(t.String(), "\n")+"\n")
	return matches != nil, err
}

func (t *terminal) hit(h hit, s verdict.State, times int) {
	heading := strings.Trim(h.Name+": "+h.Title, ": ")
	if times > 1 {
		heading += fmt.Sprintf(" (%d times)", times)
	}
	t.paragraph(span{heading, bold}, bullet(s))
	t.labelled(4, h.details)
	t.line()
}

// loggedError is the first of the errors in a log that have one signature.
type loggedError struct {
	text, flat string
	times      int
}

// unknownErrors groups the errors of a log that no sign matches, the most frequent first.
func unknownErrors(signs []sign, log string) []*loggedError {
	var all []*loggedError
	bySignature, byText := map[string]*loggedError{}, map[string]*loggedError{}
	for line := range strings.Lines(log) {
		if !errorLine.MatchString(line[:min(len(line), shownLetters)]) {
			continue
		}
		text := strings.TrimSpace(problemIn(line))
		if byText[text] == nil {
			key := signature.Of(text)
			if bySignature[key] == nil {
				bySignature[key] = &loggedError{text: text, flat: flatten(text)}
				all = append(all, bySignature[key])
			}
			byText[text] = bySignature[key]
		}
		byText[text].times++
	}
	for _, s := range signs {
		expression := s.Pattern.compile()
		all = slices.DeleteFunc(all, func(e *loggedError) bool { return expression.MatchString(e.flat) })
	}
	slices.SortStableFunc(all, func(a, b *loggedError) int { return cmp.Compare(b.times, a.times) })
	return all
}

func (t *terminal) otherErrors(errors []*loggedError) {
	if len(errors) == 0 {
		return
	}
	t.line(span{"Errors in the log that match no known problem:", bold})
	for _, e := range errors[:min(len(errors), shownErrors)] {
		text := e.text
		if letters := []rune(text); len(letters) > shownLetters {
			text = string(letters[:shownLetters]) + "…"
		}
		t.paragraph(span{text: text}, span{fmt.Sprintf("%7d × ", e.times), faint})
	}
	if more := len(errors) - shownErrors; more > 0 {
		t.line(spaces(10), span{fmt.Sprintf("and %d more", more), faint})
	}
	t.line()
}
