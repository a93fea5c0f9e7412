// Package markdowntext keeps users' text from becoming markup.
package markdowntext

import (
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

var (
	// markup is what GitHub could read as formatting, HTML, mathematics or the start of a link.
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#$@]|://")
	bareHost  = regexp.MustCompile(`(?i)(www)\.`)
	backticks = regexp.MustCompile("`+")
)

// Inline makes text literal anywhere but at the start of a line.
func Inline(text string) string {
	return bareHost.ReplaceAllString(markup.ReplaceAllString(plaintext.Line(text), `\$0`), `$1\.`)
}

// Fenced is a code block, with a fence that the text cannot close. Inside a list item it needs an indent.
func Fenced(indent, language, text string) string {
	fence := "```"
	for _, ticks := range backticks.FindAllString(text, -1) {
		if len(ticks) >= len(fence) {
			fence = ticks + "`"
		}
	}
	block := fence + language + "\n" + strings.TrimRight(plaintext.Block(text), "\n") + "\n" + fence
	return indent + strings.ReplaceAll(block, "\n", "\n"+indent) + "\n"
}
