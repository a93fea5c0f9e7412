package redact

import (
	"regexp"
	"slices"
	"strings"
)

const minLength = 4

var (
	// Secrets also hold switches, ports and stock names, of which every message is full.
	ordinary = regexp.MustCompile(`^(?i:true|false|none|null|enabled?|disabled?|required?|basic|bearer|https?|keda|default|localhost|` +
		`user(name)?|password|secret|token|error|\d{1,5})$`)

	wordLike    = regexp.MustCompile(`^([A-Za-z0-9]{1,7}|[a-z]{1,11})$`)
	addressLike = regexp.MustCompile(`^([a-z+]+://[^@?\s]*|[a-z0-9-]+([.:][a-z0-9-]+)+)$`)
	// The n of an escaped line break does not belong to the word after it.
	endsInEscape = regexp.MustCompile(`(\\[nrt]|%[[:xdigit:]]{2})$`)
)

// IsTooCommon reports a value so short or so ordinary that it cannot be told from the text around it.
func IsTooCommon(value string) bool {
	return len(value) < minLength || len(value) < 16 && ordinary.MatchString(value)
}

// Finder finds the places where a text repeats one of a set of values.
type Finder struct {
	// mustStandAlone holds every value. One that could begin an innocent word or address counts
	// only where no letter or digit adjoins it.
	mustStandAlone map[string]bool
	// lengths holds the values' lengths in rising order, by their first bytes.
	lengths map[string][]int
}

// NewFinder leaves out the values that are too common.
func NewFinder(values []string) *Finder {
	f := &Finder{mustStandAlone: map[string]bool{}, lengths: map[string][]int{}}
	for _, value := range values {
		_, known := f.mustStandAlone[value]
		if known || IsTooCommon(value) {
			continue
		}
		f.mustStandAlone[value] = wordLike.MatchString(value) || addressLike.MatchString(value)
		start := value[:minLength]
		at, known := slices.BinarySearch(f.lengths[start], len(value))
		if !known {
			f.lengths[start] = slices.Insert(f.lengths[start], at, len(value))
		}
	}
	return f
}

// Find returns the longest value at each place, in order.
func (f *Finder) Find(text string) (spans []Span) {
	for start := 0; start+minLength <= len(text); start++ {
		for _, length := range slices.Backward(f.lengths[text[start:start+minLength]]) {
			span := Span{start, start + length}
			if span.End > len(text) {
				continue
			}
			mustStandAlone, found := f.mustStandAlone[text[start:span.End]]
			if found && (!mustStandAlone || standsAlone(text, span)) {
				spans = append(spans, span)
				start = span.End - 1
				break
			}
		}
	}
	return spans
}

func standsAlone(text string, span Span) bool {
	before := text[max(span.Start-3, 0):span.Start]
	after := text[span.End:min(span.End+1, len(text))]
	startsWord := before == "" || !isAlphanumeric(before[len(before)-1:]) || endsInEscape.MatchString(before)
	return startsWord && !isAlphanumeric(after)
}

func isAlphanumeric(character string) bool {
	return strings.ContainsAny(character, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
}
