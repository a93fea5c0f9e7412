package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

const (
	terminalWidth = 100
	labelWidth    = len("workaround")
)

// style is the parameters of an ANSI colour sequence.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	boldRed style = "1;31"
	green   style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
	cyan    style = "36"
)

// span is untrusted text in one style.
type span struct {
	text  string
	style style
}

func (s span) width() int { return utf8.RuneCountInString(plaintext.Line(s.text)) }

func widthOf(spans []span) int { return lo.SumBy(spans, span.width) }

// terminal builds text for a terminal. All text enters through line, which makes it safe.
type terminal struct {
	out    strings.Builder
	colour bool
}

func (t *terminal) String() string { return t.out.String() }

func (t *terminal) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		text := plaintext.Line(s.text)
		if t.colour && s.style != plain && text != "" {
			text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
		}
		line.WriteString(text)
	}
	t.out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
}

// text prints one plain line, however long.
func (t *terminal) text(format string, args ...any) { t.line(span{text: fmt.Sprintf(format, args...)}) }

// paragraph wraps body after a prefix, and indents the later lines to match.
func (t *terminal) paragraph(body span, prefix ...span) {
	indent := widthOf(prefix)
	for _, text := range wrap(plaintext.Block(body.text), terminalWidth-indent) {
		t.line(append(prefix, span{text, body.style})...)
		prefix = []span{spaces(indent)}
	}
}

// labelled prints details in two columns.
func (t *terminal) labelled(indent int, details []detail) {
	for _, d := range details {
		label := span{d.Label, faint}
		textColumn := indent + max(labelWidth, label.width()) + 2
		// The path of a field can be too long to stand beside the label.
		isTooLong := func(word string) bool { return textColumn+utf8.RuneCountInString(word) > terminalWidth }
		if slices.ContainsFunc(strings.Fields(d.Text), isTooLong) {
			t.line(spaces(indent), label)
			t.paragraph(span{text: d.Text}, spaces(indent+2))
		} else {
			t.paragraph(span{text: d.Text}, spaces(indent), label, spaces(textColumn-indent-label.width()))
		}
	}
}

// align pads rows of fields into columns, two spaces apart.
func align(rows [][]span) [][]span {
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
		start := 0
		used := 0
		for i, word := range words {
			length := utf8.RuneCountInString(word)
			if i > start && used+length > width {
				lines = append(lines, strings.Join(words[start:i], " "))
				start = i
				used = 0
			}
			used += length + len(" ")
		}
		lines = append(lines, strings.Join(words[start:], " "))
	}
	return lines
}
