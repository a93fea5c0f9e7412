package redact

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	secretName   = regexp.MustCompile(`(?i)passw|passphrase|(^|[_.-])(pass|pw|pin)$|pwd|secret|token|credential|keytab|key([_-]?id)?$|auth_?value|authorization|cookie`)
	innocentName = regexp.MustCompile(`(?i)(fromenv|name|ur[il]|provider|file|path|ref|(watch|metric|routing|partition)[_-]?key)$`)
)

// IsSecretName reports whether a field of this name holds a password, a token or a key.
func IsSecretName(name string) bool {
	return secretName.MatchString(name) && !innocentName.MatchString(name)
}

// IsHeadersName reports whether a field of this name holds a list of HTTP headers.
func IsHeadersName(name string) bool { return strings.HasSuffix(strings.ToLower(name), "headers") }

var (
	// Users name a variable after its service, as in TOKEN_SERVICE_QUEUE, so its last word counts most.
	lastWord       = regexp.MustCompile(`(?:[A-Z]+|[A-Z]?[a-z]+)$`)
	innocentWord   = regexp.MustCompile(`(?i)^(host|port|namespace|ns|(time)?zone|tz|region|queue|topic|query|metric|schedule|threshold|count|limit|mode|type|kind|env|var)$`)
	endsWithSecret = regexp.MustCompile(`(?i)(password|passwd|passphrase|pass|pw|pwd|pin|secret|token|key)$`)
	// This matches a number, a quantity, a schedule and a query.
	settingLike = regexp.MustCompile(`^-?[\d.]{1,7}[A-Za-z]{0,2}$|\s\*|^[\w ]+\(.*\)`)
)

// InValue finds the secret parts of a value that a user gives under a name of their own choice: a
// variable, a chart's value, or a setting of the operator.
func InValue(name, value string) []Span {
	// KEDA_RESTRICT_SECRET_ACCESS is a switch, and KEDA_BOUND_SERVICE_ACCOUNT_TOKEN_EXPIRY a duration.
	_, notSwitch := strconv.ParseBool(value)
	_, notDuration := time.ParseDuration(value)
	isInnocent := innocentWord.MatchString(lastWord.FindString(name)) || !endsWithSecret.MatchString(name) && settingLike.MatchString(value)
	switch {
	case value == "" || notSwitch == nil || notDuration == nil:
		return nil
	case !isInnocent && (IsSecretName(name) || looksRandom(value)):
		return []Span{{End: len(value)}}
	case IsHeadersName(name):
		return HeaderValues(value)
	}
	return Passwords(value)
}

var longWord = regexp.MustCompile(`^[\w-]*[[:alnum:]]{20,}[\w-]*$`)

// looksRandom recognizes a generated key by its long run of capitals, small letters and digits.
func looksRandom(word string) bool {
	return longWord.MatchString(word) && strings.ContainsAny(word, "0123456789") && word != strings.ToLower(word) && word != strings.ToUpper(word)
}
