package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Passwords finds the passwords, tokens and keys inside a URL, a DSN, a connection string, a
// command line, a list of headers, or a piece of JSON or YAML.
func Passwords(text string) []Span {
	spans := slices.Concat(Logins(text), keysInPaths(text), inAssignments(text))
	for _, pattern := range credentials {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, Span{match[2], match[3]})
		}
	}
	return Merge(spans)
}

// The first group of each pattern is a credential wherever it stands.
var credentials = []*regexp.Regexp{
	regexp.MustCompile(`\b[Bb]earer +([\w.~+/=-]{8,})`),
	regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))`),
	regexp.MustCompile(`(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
	regexp.MustCompile(`(?:^|\s)--[\w-]*(?:password|secret|token|key) +([^\s-]\S*)`),
}

var (
	// The groups are the name and the operator.
	assignment = regexp.MustCompile(`(?i)([\w.-]*(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|key|signature|authorization|cookie)|` +
		`\b(?:[\w.-]*[_.-])?(?:pass|sig|auth)|[?&]code)(\s*=~?[ \t]*|"\s*:\s*|:[ \t]+)(?:(?:bearer|basic|token|apikey) +)?`)
	// In a query, any other "key" is a label or a column.
	certainKey  = regexp.MustCompile(`(?i)(api|app|access|account|auth|private|secret|subscription|license)[_-]?key$`)
	quotedValue = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\{[^}]*\})`)
)

// inAssignments finds the value after each name that says that it is secret.
func inAssignments(text string) (spans []Span) {
	ends := separators(text)
	// covered is the end of the last value. A name inside that value starts no other.
	covered := 0
	for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
		name, operator := text[match[2]:match[3]], text[match[4]:match[5]]
		start := match[1]
		if start < covered {
			continue
		}
		rest := text[start:]
		quoted := quotedValue.FindString(rest)
		isJSON := operator[0] == '"'
		isAnyKey := strings.HasSuffix(strings.ToLower(name), "key") && !certainKey.MatchString(name)
		isHeader := strings.Contains(name, "-")
		switch {
		case innocentName.MatchString(name) || strings.HasPrefix(rest, "="):
			// This is a name such as passwordFile, or a comparison.
		case isAnyKey && !isHeader && (quoted != "" || operator != "="):
			// This is a label of a query, such as key="a".
		case isJSON && !strings.HasPrefix(quoted, `"`):
			// The value is no text, as in {"token": {"$exists": true}}.
		case quoted != "":
			covered = start + len(quoted) - 1
			spans = append(spans, Span{start + 1, covered})
		case operator[0] == ':':
			covered = start + lengthBefore(rest, "\r\n")
			spans = append(spans, Span{start, covered})
		default:
			covered = start + lengthBefore(rest, ends)
			spans = append(spans, Span{start, covered})
		}
	}
	return spans
}

// separators returns the characters that end an unquoted value in text of this kind.
func separators(text string) string {
	switch {
	case strings.Contains(text, ";"):
		return ";\r\n"
	case strings.Contains(text, "?"):
		return "& \t\r\n"
	}
	return " \t\r\n"
}

func lengthBefore(text, ends string) int {
	end := strings.IndexAny(text, ends)
	if end < 0 {
		return len(text)
	}
	return end
}

var header = regexp.MustCompile(`(?i)(?:^|,)\s*(?:[\w-]+\s*(?:=|:)\s*)?(?:(?:bearer|basic|token) +)?([^,]*)`)

// HeaderValues finds every value in a list of headers: a header of any name may be a credential.
func HeaderValues(list string) (spans []Span) {
	for _, match := range header.FindAllStringSubmatchIndex(list, -1) {
		spans = append(spans, Span{match[2], match[3]})
	}
	return Merge(spans)
}
