package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// Span is a part of a text, in bytes.
type Span struct{ Start, End int }

// Merge sorts spans, drops the empty ones, and joins those that overlap or touch.
func Merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, span := range spans {
		last := len(merged) - 1
		switch {
		case span.Start >= span.End:
		case last >= 0 && span.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// Texts returns what each span holds.
func Texts(text string, spans []Span) []string {
	return lo.Map(spans, func(span Span, _ int) string { return text[span.Start:span.End] })
}

// Replace returns a text with something else in place of each span. The spans are in order.
func Replace(text string, spans []Span, replacement func(i int) string) string {
	if len(spans) == 0 {
		return text
	}
	var result strings.Builder
	copied := 0
	for i, span := range spans {
		result.WriteString(text[copied:span.Start])
		result.WriteString(replacement(i))
		copied = span.End
	}
	result.WriteString(text[copied:])
	return result.String()
}

// Hide returns a text with matrix.Redacted in place of each span.
func Hide(text string, spans []Span) string {
	return Replace(text, spans, func(int) string { return matrix.Redacted })
}
