package explain

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict/signature"
	"github.com/keda-compat/keda-compat/matrix"
)

// A Pattern is a regular expression that Go and the page's script read alike. It matches flattened text.
type Pattern string

var (
	unprintable = regexp.MustCompile(`\pC`)
	errorField  = regexp.MustCompile(`"err(?:or)?": ?("(?:[^"\\]|\\.)*")`)
)

// Respellings lists texts, each followed by its replacement. They undo what loggers, and the editors
// that a message was pasted through, do to it.
func Respellings() []string {
	return []string{
		`\\\"`, `"`, `\"`, `"`, `\n`, " ", `\t`, " ", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&",
		"“", `"`, "”", `"`, "‘", "'", "’", "'",
	}
}

var respeller = strings.NewReplacer(Respellings()...)

// flatten makes text one line, without positions in lists. Capitals stay, as they can be the very
// mistake. search.js does the same.
func flatten(text string) string {
	text = signature.Index.ReplaceAllString(respeller.Replace(text), "")
	// A log can be large, so its words are not gathered in a slice first.
	var flat strings.Builder
	for word := range strings.FieldsSeq(text) {
		flat.WriteString(word + " ")
	}
	return strings.TrimSuffix(flat.String(), " ")
}

// errorIn returns the error of a structured log line, and any other text as it is.
func errorIn(text string) string {
	var unquoted string
	field := errorField.FindStringSubmatch(text)
	if field == nil || json.Unmarshal([]byte(field[1]), &unquoted) != nil {
		return text
	}
	return unquoted
}

// patternOf matches any of a problem's own symptoms. It is empty if there are none.
func patternOf(problem matrix.Problem) Pattern {
	alternatives := lo.Map(problem.Symptoms, func(symptom string, _ int) string { return regexp.QuoteMeta(flatten(symptom)) })
	for _, pattern := range problem.Patterns {
		// Results may come from anywhere, and nobody may have checked their patterns.
		if _, err := regexp.Compile(pattern); err == nil {
			alternatives = append(alternatives, pattern)
		}
	}
	// A page must not hold such characters, so each becomes a gap.
	return Pattern(unprintable.ReplaceAllLiteralString(strings.Join(lo.Compact(alternatives), "|"), "."))
}

// compiled holds the regular expression of each Pattern that has been used.
var compiled sync.Map

func (p Pattern) compile() *regexp.Regexp {
	expression, isKnown := compiled.Load(p)
	if !isKnown {
		expression, _ = compiled.LoadOrStore(p, regexp.MustCompile(string(p)))
	}
	return expression.(*regexp.Regexp)
}
