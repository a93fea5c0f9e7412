// Package plaintext makes text from a cluster or a user's file safe to print.
package plaintext

import (
	"strconv"
	"strings"
	"unicode"
)

// Line is Block for text that must stay on one line: line breaks and tabs become spaces.
func Line(s string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(Block(s))
}

// Block keeps line breaks and tabs. It spells out, as in \x1b, every other character that could
// drive a terminal or reorder what it shows, so that nothing is hidden and nothing takes effect.
func Block(s string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
