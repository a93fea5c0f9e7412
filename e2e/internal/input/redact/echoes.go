package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
)

// A longer value fits in no URL or name, and those forms would cost megabytes.
const maxEscapedLength = 16 << 10

// echoes returns the forms in which KEDA or the API server may repeat a value.
func echoes(value string) []string {
	quoted := goEscaped(value)
	forms := []string{value, quoted, goEscaped(quoted), jsonEscaped(value), jsonEscaped(quoted)}
	if len(value) > maxEscapedLength {
		return forms
	}
	forms = append(forms, url.QueryEscape(value), url.PathEscape(value), url.User(value).String(),
		base64.RawStdEncoding.EncodeToString([]byte(value)))
	// KEDA puts values into the names of metrics, with dashes in place of some characters.
	for _, form := range []string{value, url.QueryEscape(value)} {
		// Older releases leave parentheses in a metric's name.
		for _, replaced := range []string{"/.:%", "/.:%()"} {
			name := dashed(form, replaced)
			forms = append(forms, name, strings.ToLower(name))
		}
	}
	return forms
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
