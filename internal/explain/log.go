package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict/signature"
)

// levelWithin is how far into a line of a log its level may stand.
const levelWithin = 500

// errorLine matches a line at level error, in zap's console and JSON forms and in klog's.
var errorLine = regexp.MustCompile(`(^|\s)(ERROR|E\d{4})\s|"level": ?"error"`)

// LoggedError is the first of the errors in a log that differ only in names, numbers and addresses.
type LoggedError struct {
	Text  string
	Times int
	flat  string
}

// UnknownErrors groups the errors of a log that no sign matches, the most frequent first.
func (x *Index) UnknownErrors(log string) []*LoggedError {
	var errors []*LoggedError
	bySignature := map[string]*LoggedError{}
	// A signature is slow to work out, and a log repeats most of its errors word for word.
	byText := map[string]*LoggedError{}
	for line := range strings.Lines(log) {
		if !errorLine.MatchString(line[:min(len(line), levelWithin)]) {
			continue
		}
		text := strings.TrimSpace(errorIn(line))
		if byText[text] == nil {
			key := signature.Of(text)
			if bySignature[key] == nil {
				bySignature[key] = &LoggedError{Text: text, flat: flatten(text)}
				errors = append(errors, bySignature[key])
			}
			byText[text] = bySignature[key]
		}
		byText[text].Times++
	}
	for _, sign := range x.Signs {
		// A panic's first line alone is no known problem.
		if sign.Pattern == panicPattern {
			continue
		}
		expression := sign.Pattern.compile()
		errors = slices.DeleteFunc(errors, func(logged *LoggedError) bool { return expression.MatchString(logged.flat) })
	}
	slices.SortStableFunc(errors, func(a, b *LoggedError) int { return cmp.Compare(b.Times, a.Times) })
	return errors
}
