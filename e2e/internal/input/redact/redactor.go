// Package redact finds secrets in a user's settings, and hides them in messages and logs.
package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// Mark takes a secret's place. It is valid in a URL, in JSON and as base64.
const Mark = "REDACTED"

// Redactor hides a fixed set of values. It is safe for concurrent use, and nil hides nothing.
type Redactor struct {
	whole     *Finder
	fragments fragments
}

// ForDisguises returns a Redactor that hides made-up values where they are quoted whole, only so
// that they puzzle nobody.
func ForDisguises(disguises []string) *Redactor {
	var parts []string
	for _, disguise := range distinct(disguises) {
		parts = append(parts, trimmed(disguise))
		parts = append(parts, passwordsIn(disguise)...)
	}
	return &Redactor{whole: finderOfEchoes(parts)}
}

// ForSecrets returns a Redactor that hides real secrets and their fragments, as far as a search can.
func ForSecrets(secrets []string) *Redactor {
	var parts []string
	tokens := fragments{}
	for _, secret := range distinct(secrets) {
		whole := trimmed(secret)
		if isTooCommon(whole) {
			continue
		}
		// Its base64 differs if it ends in a line break.
		parts = append(parts, whole, base64.StdEncoding.EncodeToString([]byte(secret)))
		parts = append(parts, linesOf(secret)...)
		passwords := passwordsIn(secret)
		parts = append(parts, passwords...)
		if len(passwords) == 0 && !addressLike.MatchString(whole) && !strings.ContainsAny(whole, " \n") {
			passwords = []string{whole}
		}
		for _, password := range passwords {
			parts = append(parts, piecesOf(password)...)
		}
		tokens.addTokensOf(secret)
	}
	return &Redactor{whole: finderOfEchoes(parts), fragments: tokens}
}

// String returns s with Mark in place of every secret.
func (r *Redactor) String(s string) string {
	if r == nil {
		return s
	}
	spans := Merge(append(r.whole.Find(s), r.fragments.find(s)...))
	return Replace(s, spans, func(int) string { return Mark })
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func finderOfEchoes(values []string) *Finder {
	var forms []string
	for _, value := range distinct(values) {
		if !isTooCommon(value) {
			forms = append(forms, distinct(echoes(value))...)
		}
	}
	return NewFinder(forms)
}

// trimmed leaves a base URL's last slash to the path that KEDA appends.
func trimmed(value string) string {
	value = strings.TrimSpace(value)
	if strings.Contains(value, "://") {
		return strings.TrimRight(value, "/")
	}
	return value
}

func linesOf(secret string) (lines []string) {
	for line := range strings.Lines(secret) {
		line = trimmed(line)
		if len(line) >= 16 {
			lines = append(lines, line)
		}
	}
	return lines
}

func passwordsIn(text string) (passwords []string) {
	for _, span := range Passwords(text) {
		password := InContext(text, span)
		passwords = append(passwords, password)
		decoded, err := url.PathUnescape(password)
		if err == nil {
			passwords = append(passwords, decoded)
		}
	}
	return passwords
}

// InContext returns a password in a text. One that is too common to search for alone comes with
// what marks it as a password, as in ":pw@" or "password=pw".
func InContext(text string, password Span) string {
	start, end := password.Start, password.End
	switch {
	case start == 0 || !isTooCommon(text[start:end]):
	case strings.HasPrefix(text[end:], "@"):
		start, end = start-1, end+1
	default:
		start = strings.LastIndexAny(text[:start-1], " ;&?,") + 1
	}
	return text[start:end]
}
