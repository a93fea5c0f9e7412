// Package redact hides a user's secrets in messages, logs and saved scenarios.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Mark takes a secret's place. It is valid in a URL, in JSON and as base64.
const Mark = "REDACTED"

const (
	minLength = 4
	// Nothing echoes a longer value in an altered form, and the forms would cost megabytes.
	maxEchoedLength = 16 << 10
)

// A value that could be part of an innocent word is hidden only where it stands alone.
var wordLike = regexp.MustCompile(`^([A-Za-z0-9]{1,7}|[a-z]{1,11})$`)

// Redactor hides a fixed set of values. It is safe for concurrent use, and nil hides nothing.
type Redactor struct {
	anywhere *strings.Replacer
	alone    map[string]bool
}

// New returns a Redactor for the secrets and for the passwords inside them. It does not hide
// values too short or too ordinary to tell from the text around them, such as "1" or "true".
func New(secrets []string) *Redactor {
	r := &Redactor{alone: map[string]bool{}}
	forms := map[string]bool{}
	for _, secret := range slices.Compact(slices.Sorted(slices.Values(secrets))) {
		for _, part := range parts(secret) {
			if len(part) < minLength || isOrdinary(part) {
				continue
			}
			for _, form := range echoes(part) {
				if wordLike.MatchString(form) {
					r.alone[form] = true
				} else {
					forms[form] = true
				}
			}
		}
	}
	var pairs []string
	// The replacer prefers earlier pairs, and one secret may begin with another.
	for _, form := range slices.SortedFunc(maps.Keys(forms), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, form, Mark)
	}
	r.anywhere = strings.NewReplacer(pairs...)
	return r
}

// parts returns a secret and the pieces of it that may turn up alone.
func parts(secret string) []string {
	found := []string{strings.TrimSpace(secret)}
	if len(secret) > maxEchoedLength {
		return found
	}
	if len(found[0]) >= minLength && !isOrdinary(found[0]) {
		// Its base64 differs if it ends in a line break.
		found = append(found, base64.StdEncoding.EncodeToString([]byte(secret)))
	}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= 16 {
			found = append(found, line)
		}
	}
	return append(found, Embedded(secret)...)
}

// echoes returns the forms in which KEDA or the API server may repeat a value.
func echoes(value string) []string {
	forms := []string{value}
	if len(value) > maxEchoedLength {
		return forms
	}
	quoted := goEscaped(value)
	forms = append(forms,
		quoted, goEscaped(quoted), jsonEscaped(value), jsonEscaped(quoted),
		url.QueryEscape(value), url.PathEscape(value), url.User(value).String(),
		base64.RawStdEncoding.EncodeToString([]byte(value)))
	for _, form := range []string{value, url.QueryEscape(value)} {
		// Older releases leave parentheses in a metric's name.
		for _, replaced := range []string{"/.:%", "/.:%()"} {
			name := dashed(form, replaced)
			forms = append(forms, name, strings.ToLower(name))
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return form != value && isOrdinary(form) })
}

func goEscaped(s string) string {
	quoted := strconv.Quote(s)
	return quoted[1 : len(quoted)-1]
}

func jsonEscaped(s string) string {
	quoted, _ := json.Marshal(s) // A string always marshals.
	return string(quoted[1 : len(quoted)-1])
}

func dashed(s, replaced string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(replaced, c) {
			return '-'
		}
		return c
	}, s)
}

// String returns s with Mark in place of every secret.
func (r *Redactor) String(s string) string {
	if r == nil {
		return s
	}
	s = r.anywhere.Replace(s)
	if len(r.alone) == 0 {
		return s
	}
	var result strings.Builder
	copied := 0
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && isAlphanumeric(s[end]) {
			end++
		}
		// The n of an escaped line break does not belong to the word after it.
		if start > 0 && start < end && s[start-1] == '\\' && !r.alone[s[start:end]] {
			start++
		}
		if r.alone[s[start:end]] {
			result.WriteString(s[copied:start])
			result.WriteString(Mark)
			copied = end
		}
		start = end
	}
	return result.String() + s[copied:]
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
