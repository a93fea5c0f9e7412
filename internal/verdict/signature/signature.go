// Package signature takes out of a message what differs between two sightings of one problem.
package signature

import (
	"regexp"
	"strings"
)

// Blank stands for what was taken out.
const Blank = "_"

var (
	// EchoedValue is how KEDA echoes the user's values: in quotes, or as a whole map of trigger metadata.
	EchoedValue = regexp.MustCompile("\"(?:[^\"\\\\\n]|\\\\.)*\"|`[^`\n]*`|map\\[.*\\]")
	// Index is a position in a list.
	Index = regexp.MustCompile(`\[\d+\]`)
)

// They are taken out in this order.
var particulars = []struct {
	pattern *regexp.Regexp
	blank   string
}{
	{EchoedValue, Blank},
	{regexp.MustCompile(`(^|\W)'[^'\n]*'`), "${1}" + Blank},
	{regexp.MustCompile(`\b[a-z][a-z0-9+.-]*://\S*[^\s:,.]`), Blank},
	{Index, ""},
	// A word with a digit, a slash or a hyphen in it is a number, an address or a name.
	{regexp.MustCompile(`[\w.:\[\]-]*[\d/][\w.:/\[\]-]*[\w\]]|\w+(-\w+)+|\d`), Blank},
	{regexp.MustCompile(`\s+`), " "},
}

// Of returns the words without their names, numbers and addresses.
func Of(words string) string {
	for _, particular := range particulars {
		words = particular.pattern.ReplaceAllString(words, particular.blank)
	}
	return strings.TrimSpace(words)
}
