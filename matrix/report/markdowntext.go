package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/plaintext"
)

var (
	// markup is what GitHub could read as formatting, HTML, mathematics or the start of a link.
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#$@]|://")
	bareHost  = regexp.MustCompile(`(?i)(www)\.`)
	backticks = regexp.MustCompile("`+")
	// unsafeInLink is what could end an autolink early.
	unsafeInLink = regexp.MustCompile(`[^!-~]|[<>]`)
)

// inline makes text literal anywhere but at the start of a line.
func inline(text string) string {
	return bareHost.ReplaceAllString(markup.ReplaceAllString(plaintext.Line(text), `\$0`), `$1\.`)
}

// markdownDetails is a list, after an empty line.
func markdownDetails(details []detail) string {
	if len(details) == 0 {
		return ""
	}
	var list strings.Builder
	list.WriteString("\n")
	for _, d := range details {
		fmt.Fprintf(&list, "- **%s:**", inline(d.Label))
		switch {
		case d.Kind == words || d.Kind == code:
			list.WriteString("\n" + fenced(d.Text))
		case d.Kind == link && !unsafeInLink.MatchString(d.Text):
			list.WriteString(" <" + d.Text + ">\n")
		default:
			list.WriteString(" " + inline(d.Text) + "\n")
		}
	}
	return list.String()
}

// fenced is a code block inside a list item, with a fence that the text cannot close.
func fenced(text string) string {
	fence := "```"
	for _, ticks := range backticks.FindAllString(text, -1) {
		if len(ticks) >= len(fence) {
			fence = ticks + "`"
		}
	}
	block := fence + "text\n" + strings.TrimRight(plaintext.Block(text), "\n") + "\n" + fence
	return "  " + strings.ReplaceAll(block, "\n", "\n  ") + "\n"
}
