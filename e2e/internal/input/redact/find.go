package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	secretName   = regexp.MustCompile(`(?i)passw|passphrase|(^|[_.-])(pass|pw|pin)$|pwd|secret|token|credential|keytab|key([_-]?id)?$|auth_?value|authorization|cookie`)
	innocentName = regexp.MustCompile(`(?i)(fromenv|name|ur[il]|provider|file|path|ref|(watch|metric|routing|partition)[_-]?key)$`)
)

// IsSecretName reports whether a setting of this name holds a password, a token or a key.
func IsSecretName(name string) bool {
	return secretName.MatchString(name) && !innocentName.MatchString(name)
}

// Span is a part of a text, in bytes.
type Span struct{ Start, End int }

// Merge sorts spans, and joins those that overlap or touch.
func Merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, span := range spans {
		last := len(merged) - 1
		switch {
		case span.Start >= span.End:
		case last >= 0 && span.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// Replace returns a text with something else in place of each span. The spans are in order.
func Replace(text string, spans []Span, replacement func(i int) string) string {
	if len(spans) == 0 {
		return text
	}
	var result strings.Builder
	copied := 0
	for i, span := range spans {
		result.WriteString(text[copied:span.Start])
		result.WriteString(replacement(i))
		copied = span.End
	}
	result.WriteString(text[copied:])
	return result.String()
}

// Passwords finds the passwords, tokens and keys inside a URL, a DSN, a connection string, a
// command line, a list of headers, or a piece of JSON or YAML.
func Passwords(text string) []Span {
	spans := slices.Concat(inUserInfo(text), inAssignments(text))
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
	regexp.MustCompile(`://([\w.~%-]{16,})@`),
	regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))`),
	regexp.MustCompile(`(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
	regexp.MustCompile(`(?:^|\s)--[\w-]*(?:password|secret|token|key) +([^\s-]\S*)`),
}

var (
	// A password may hold an @, and a list of URLs holds several: try the first and the last.
	upToFirstAt = regexp.MustCompile(`(?:^|://)[^\s:/@]*:([^\s/][^\s@]*)@`)
	upToLastAt  = regexp.MustCompile(`(?:://|^)[^\s:/]*:([^\s/].*)@`)
	notPassword = regexp.MustCompile(`^\d+/|\s.*\s`)
)

func inUserInfo(text string) (spans []Span) {
	if !strings.Contains(text, "@") || strings.Contains(text, "@sha256:") {
		return nil
	}
	for _, pattern := range []*regexp.Regexp{upToFirstAt, upToLastAt} {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if !notPassword.MatchString(text[match[2]:match[3]]) {
				spans = append(spans, Span{match[2], match[3]})
			}
		}
	}
	return spans
}

var (
	assignment = regexp.MustCompile(`(?i)([\w.-]*(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|key|signature|authorization|cookie)|` +
		`\b(?:[\w.-]*[_.-])?(?:pass|sig|auth)|[?&]code)(\s*=~?[ \t]*|"\s*:\s*|:[ \t]+)(?:(?:bearer|basic|token|apikey) +)?`)
	// In a query, any other "key" is a label or a column.
	certainKey  = regexp.MustCompile(`(?i)(api|app|access|account|auth|private|secret|subscription|license)[_-]?key$`)
	quotedValue = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\{[^}]*\})`)
)

func inAssignments(text string) (spans []Span) {
	ends := separators(text)
	covered := 0
	for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
		name, operator, start := text[match[2]:match[3]], text[match[4]:match[5]], match[1]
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
		case isAnyKey && !isHeader && (quoted != "" || operator != "="):
		case isJSON && !strings.HasPrefix(quoted, `"`):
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
