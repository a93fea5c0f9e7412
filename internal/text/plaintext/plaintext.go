// Package plaintext makes text from a cluster or a user's file safe to print.
package plaintext

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Line is Block for text that must stay on one line: line breaks and tabs become spaces.
func Line(s string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(Block(s))
}

// Block keeps line breaks and tabs. It spells out, as in \x1b, every other character that could
// drive a terminal, reorder what it shows, or start a command in the log of a CI job, so that
// nothing is hidden and nothing takes effect.
func Block(s string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return withoutCommands(safe.String())
}

var (
	// GitHub Actions obeys "::name::" at the start of a line, and wrapping can put any word there.
	// No name starts with a digit, so the address ::1 stays.
	colonCommand = regexp.MustCompile(`(^|[\s\p{Z}]):(:[^\d\s\p{Z}])`)
	// It obeys "##[name]" anywhere in a line, as Azure Pipelines does "##vso[" and TeamCity "##teamcity[".
	hashCommand = regexp.MustCompile(`#(#[A-Za-z]*\[)`)
)

func withoutCommands(s string) string {
	if strings.Contains(s, "::") {
		s = colonCommand.ReplaceAllString(s, `$1\x3a$2`)
	}
	return hashCommand.ReplaceAllString(s, `\x23$1`)
}

// JSON keeps the strings of a JSON text from starting a command in the log of a CI job. Their
// values stay the same.
func JSON(text []byte) []byte { return hashCommand.ReplaceAll(text, []byte(`\u0023$1`)) }
