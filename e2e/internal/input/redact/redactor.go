// Package redact finds secrets in a user's settings, and hides them in messages and logs.
package redact

import (
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/samber/lo"
)

// Redactor hides a fixed set of values. It is safe for concurrent use, and nil hides nothing.
type Redactor struct {
	whole     *Finder
	fragments fragments
}

// ForDisguises returns a Redactor that hides disguises where they are quoted whole. They are no
// secrets, but a reader would wonder where they come from.
func ForDisguises(disguises []string) *Redactor {
	var parts []string
	for _, disguise := range lo.Uniq(disguises) {
		parts = append(parts, trimmed(disguise))
		parts = append(parts, passwordsIn(disguise)...)
	}
	return &Redactor{whole: finderOfEchoes(parts)}
}

// ForSecrets returns a Redactor that hides real secrets and their fragments, as far as a search can.
func ForSecrets(secrets []string) *Redactor {
	var parts []string
	tokens := fragments{}
	for _, secret := range lo.Uniq(secrets) {
		whole := trimmed(secret)
		if IsTooCommon(whole) {
			continue
		}
		// The base64 of the secret differs from that of its trimmed form if it ends in a line break.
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

// String returns s with matrix.Redacted in place of every secret.
func (r *Redactor) String(s string) string {
	if r == nil {
		return s
	}
	spans := Merge(append(r.whole.Find(s), r.fragments.find(s)...))
	return Hide(s, spans)
}

func finderOfEchoes(values []string) *Finder {
	var forms []string
	for _, value := range lo.Uniq(values) {
		if !IsTooCommon(value) {
			forms = append(forms, lo.Uniq(echoes(value))...)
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
// what marks it as a password, as in ":pw@" or "password=pw". One that is a part of a word comes with
// the whole word, since a short value is searched for only where it stands alone.
func InContext(text string, password Span) string {
	start, end := password.Start, password.End
	for start > 0 && isAlphanumeric(text[start-1:start]) && isAlphanumeric(text[start:start+1]) {
		start--
	}
	for end < len(text) && isAlphanumeric(text[end:end+1]) && isAlphanumeric(text[end-1:end]) {
		end++
	}
	switch {
	case start == 0 || !IsTooCommon(text[start:end]):
		return text[start:end]
	case strings.HasPrefix(text[end:], "@"):
		return text[start-1 : end+1]
	}
	nameStart := strings.LastIndexAny(text[:start-1], " ;&?,") + 1
	return text[nameStart:end]
}
