package redact

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	secretName   = regexp.MustCompile(`(?i)passw|passphrase|(^|[_.-])pass$|pwd|secret|token|credential|keytab|key(_?id)?$|auth_?value|authorization`)
	innocentName = regexp.MustCompile(`(?i)(fromenv|name|ur[il]|provider|file|path|ref|(watch|metric|routing|partition)_?key)$`)
)

// IsSecretName reports whether a setting of this name holds a password, a token or a key.
func IsSecretName(name string) bool {
	return secretName.MatchString(name) && !innocentName.MatchString(name)
}

var (
	// A password may hold an @, and a list of URLs holds several: try the first and the last.
	upToFirstAt = regexp.MustCompile(`(?:^|://)[^\s:/@]*:([^\s/][^\s@]*)@`)
	upToLastAt  = regexp.MustCompile(`(?:://|^)[^\s:/]*:([^\s/].*)@`)
	notPassword = regexp.MustCompile(`^\d+/|\s.*\s`)
	tokenAsUser = regexp.MustCompile(`://([\w.~%-]{16,})@`)

	assignment = regexp.MustCompile(`(?i)(?:passw(?:or)?d|pwd|secret|token|(?:api|app|access|account|private|secret|subscription)[_-]?key|\bsig|signature|authorization)` +
		`(?:\s*=\s*|"\s*:\s*)(?:(?:bearer|basic|token) +)?`)
	quotedValue = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|\{([^}]*)\})`)
)

// Embedded returns the passwords, tokens and keys inside a URL, a DSN, a connection string, a
// list of headers or a piece of JSON.
func Embedded(text string) []string {
	var found []string
	add := func(password, inContext string) {
		if password == "" || strings.HasPrefix(password, "$(") {
			return
		}
		if len(password) < minLength || isOrdinary(password) {
			password = inContext
		}
		found = append(found, password)
		if decoded, err := url.PathUnescape(password); err == nil && decoded != password {
			found = append(found, decoded)
		}
		// A parser that trips over one of these characters quotes what stood before it.
		if end := strings.IndexAny(password, "/?#,"); end >= minLength {
			found = append(found, password[:end])
		}
	}
	if strings.Contains(text, "@") && !strings.Contains(text, "@sha256:") {
		if match := upToLastAt.FindStringSubmatch(text); match != nil && !notPassword.MatchString(match[1]) {
			add(match[1], ":"+match[1]+"@")
		}
		for _, match := range upToFirstAt.FindAllStringSubmatch(text, -1) {
			if !notPassword.MatchString(match[1]) {
				add(match[1], match[1])
			}
		}
		for _, match := range tokenAsUser.FindAllStringSubmatch(text, -1) {
			add(match[1], match[0])
		}
	}
	if strings.ContainsAny(text, `="`) {
		ends := separators(text)
		for _, match := range assignment.FindAllStringIndex(text, -1) {
			value := leadingValue(text[match[1]:], ends)
			add(value, text[match[0]:match[1]]+value)
		}
	}
	return found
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

func leadingValue(text, ends string) string {
	text = text[:min(len(text), maxEchoedLength)]
	if match := quotedValue.FindStringSubmatch(text); match != nil {
		return match[1] + match[2] + match[3]
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end]
	}
	return text
}
