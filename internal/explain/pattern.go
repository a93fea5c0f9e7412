package explain

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict/signature"
)

// A Pattern is a regular expression that Go and the page's script read alike. It matches flattened text.
type Pattern string

const (
	// minWords keeps a message that is nearly all names and numbers from matching everything.
	minWords = 4
	// maxMessage is how many bytes of a message make its pattern.
	maxMessage = 1000
	anyValue   = `(?:"[^"]*"|'[^']*'|map\[[^\]]*\]|\S*)`
	// keptWord holds the place of a value that a signature must not lose.
	keptWord = "KEPTWORD"
)

var (
	plainWord   = regexp.MustCompile(`[a-z]{2,}`)
	apiVersion  = regexp.MustCompile(`"?\b[a-z.]+/v\d\w*"?`)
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

// flatten makes text one line in lower case, without positions in lists. search.js does the same.
func flatten(text string) string {
	text = signature.Index.ReplaceAllString(respeller.Replace(text), "")
	// A log can be large, so its words are not gathered in a slice first.
	var flat strings.Builder
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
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

// symptomPattern matches a piece of a message as it is.
func symptomPattern(symptom string) Pattern { return Pattern(quote(flatten(symptom))) }

// quote leaves a gap for each character that a page must not hold.
func quote(text string) string {
	return unprintable.ReplaceAllLiteralString(regexp.QuoteMeta(text), ".")
}

// messagePattern matches a message with any names, numbers and addresses. It is empty if too little
// else is left. With keepAPI, the API version is the problem, and so must be the same.
func messagePattern(message string, keepAPI bool) Pattern {
	message = strings.ToValidUTF8(message[:min(len(message), maxMessage)], "")
	api := ""
	if keepAPI {
		api = apiVersion.FindString(message)
	}
	if api != "" {
		message = strings.ReplaceAll(message, api, keptWord)
	}
	words := strings.Trim(flatten(signature.Of(message)), signature.Blank+" :")
	if len(plainWord.FindAllString(words, minWords)) < minWords {
		return ""
	}
	pieces := lo.Compact(strings.Split(words, signature.Blank))
	for i, piece := range pieces {
		pieces[i] = quote(strings.ReplaceAll(piece, strings.ToLower(keptWord), api))
	}
	return Pattern(strings.Join(pieces, anyValue))
}

func (p Pattern) compile() *regexp.Regexp { return regexp.MustCompile(string(p)) }

// specificity is the length of the words that a pattern demands.
func (p Pattern) specificity() int { return len(strings.ReplaceAll(string(p), anyValue, "")) }
