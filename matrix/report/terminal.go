package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

const (
	terminalWidth = 100
	labelWidth    = len("workaround")
)

// style is the parameters of an ANSI colour sequence.
type style string

const (
	plain style = ""
	bold  style = "1"
	faint style = "2"
)

func (s state) style() style {
	return map[state]style{
		ok: "32", notRead: "34", knownIssue: "33", unexpected: "1;31", inconclusive: "35",
		incompatible: "36", notRun: faint, excluded: faint,
	}[s]
}

// span is untrusted text in one style.
type span struct {
	text  string
	style style
}

func (s span) width() int { return utf8.RuneCountInString(plaintext.Line(s.text)) }

// terminal builds text for a terminal. All text enters through line, which makes it safe.
type terminal struct {
	text   strings.Builder
	colour bool
}

func (t *terminal) String() string { return t.text.String() }

func (t *terminal) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		if text := plaintext.Line(s.text); t.colour && s.style != plain && text != "" {
			line.WriteString("\x1b[" + string(s.style) + "m" + text + "\x1b[0m")
		} else {
			line.WriteString(text)
		}
	}
	t.text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
}

// paragraph wraps body after a prefix, and indents the later lines to match.
func (t *terminal) paragraph(body span, prefix ...span) {
	indent := 0
	for _, s := range prefix {
		indent += s.width()
	}
	for _, text := range wrap(plaintext.Block(body.text), terminalWidth-indent) {
		t.line(append(prefix, span{text, body.style})...)
		prefix = []span{spaces(indent)}
	}
}

func (t *terminal) labelled(indent int, details []detail) {
	for _, d := range details {
		label := span{d.Label, faint}
		textColumn := indent + max(labelWidth, label.width()) + 2
		// The path of a field can be too long to stand beside the label.
		if slices.ContainsFunc(strings.Fields(d.Text), func(word string) bool { return textColumn+utf8.RuneCountInString(word) > terminalWidth }) {
			t.line(spaces(indent), label)
			t.paragraph(span{text: d.Text}, spaces(indent+2))
		} else {
			t.paragraph(span{text: d.Text}, spaces(indent), label, spaces(textColumn-indent-label.width()))
		}
	}
}

// columns aligns rows of fields, two spaces apart, and returns each row ready for line.
func columns(rows [][]span) [][]span {
	widths := map[int]int{}
	for _, row := range rows {
		for i, field := range row {
			widths[i] = max(widths[i], field.width())
		}
	}
	aligned := make([][]span, len(rows))
	for r, row := range rows {
		for i, field := range row {
			aligned[r] = append(aligned[r], field, spaces(widths[i]-field.width()+2))
		}
	}
	return aligned
}

func spaces(n int) span { return span{text: strings.Repeat(" ", n)} }

// wrap breaks lines at spaces. A word longer than the width stays whole, so that it can be copied.
func wrap(text string, width int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		words := strings.Split(paragraph, " ")
		start, used := 0, -1
		for i, word := range words {
			length := 1 + utf8.RuneCountInString(word)
			if i > start && used+length > width {
				lines, start, used = append(lines, strings.Join(words[start:i], " ")), i, -1
			}
			used += length
		}
		lines = append(lines, strings.Join(words[start:], " "))
	}
	return lines
}
