package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
)

// unsafeInLink is what could end an autolink early.
var unsafeInLink = regexp.MustCompile(`[^!-~]|[<>]`)

// markdownDetails is a list, after an empty line.
func markdownDetails(details []detail) string {
	if len(details) == 0 {
		return ""
	}
	var list strings.Builder
	list.WriteString("\n")
	for _, d := range details {
		fmt.Fprintf(&list, "- **%s:**", markdowntext.Inline(d.Label))
		switch {
		case d.Kind == words || d.Kind == code:
			list.WriteString("\n" + markdowntext.Fenced("  ", "text", d.Text))
		case d.Kind == link && !unsafeInLink.MatchString(d.Text):
			list.WriteString(" <" + d.Text + ">\n")
		default:
			list.WriteString(" " + markdowntext.Inline(d.Text) + "\n")
		}
	}
	return list.String()
}
