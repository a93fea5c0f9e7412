package report

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict/signature"
)

// A pattern is a regular expression that Go and the page's script read alike. It matches flattened text.
type pattern string

const (
	// minWords keeps a message that is nearly all names and numbers from matching everything.
	minWords = 4
	// maxMessage is how much of a message makes its pattern.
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

// respellings undo what loggers, and editors that text was pasted through, do to a message.
func respellings() []string {
	return []string{
		`\\\"`, `"`, `\"`, `"`, `\n`, " ", `\t`, " ", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&",
		"“", `"`, "”", `"`, "‘", "'", "’", "'",
	}
}

// flatten makes text one line in lower case, without positions in lists. search.js does the same.
func flatten(text string) string {
	text = signature.Index.ReplaceAllString(strings.NewReplacer(respellings()...).Replace(text), "")
	var flat strings.Builder
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		flat.WriteString(word + " ")
	}
	return strings.TrimSuffix(flat.String(), " ")
}

// problemIn is the error of a structured log line, and any other text as it is.
func problemIn(text string) string {
	var problem string
	field := errorField.FindStringSubmatch(text)
	if field == nil || json.Unmarshal([]byte(field[1]), &problem) != nil {
		return text
	}
	return problem
}

func literal(text string) pattern { return pattern(quoted(flatten(text))) }

// quoted leaves a gap for a character that a page must not hold.
func quoted(text string) string {
	return unprintable.ReplaceAllLiteralString(regexp.QuoteMeta(text), ".")
}

// signaturePattern matches a message with any names, numbers and addresses. It is empty if too
// little else is left. With keepAPI, the API version is the problem, and so must be the same.
func signaturePattern(message string, keepAPI bool) pattern {
	message, api := strings.ToValidUTF8(message[:min(len(message), maxMessage)], ""), ""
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
	pieces := slices.DeleteFunc(strings.Split(words, signature.Blank), func(piece string) bool { return piece == "" })
	for i, piece := range pieces {
		pieces[i] = quoted(strings.ReplaceAll(piece, strings.ToLower(keptWord), api))
	}
	return pattern(strings.Join(pieces, anyValue))
}

func (p pattern) compile() *regexp.Regexp { return regexp.MustCompile(string(p)) }

// specificity is the length of the words that a pattern demands.
func (p pattern) specificity() int { return len(strings.ReplaceAll(string(p), anyValue, "")) }
