package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/trace"
)

const maxSignature = 300

// What differs between two sightings of one problem, in the order in which it is taken out.
var particulars = []struct {
	pattern *regexp.Regexp
	blank   string
}{
	{echoedValue, "_"},
	{regexp.MustCompile(`(^|\W)'[^'\n]*'`), "${1}_"},
	{regexp.MustCompile(`\b[a-z][a-z0-9+.-]*://\S*[^\s:,.]`), "_"},
	{regexp.MustCompile(`\[\d+\]`), ""},
	// A word with a digit, a slash or a hyphen in it is a number, an address or a name.
	{regexp.MustCompile(`[\w.:\[\]-]*[\d/][\w.:/\[\]-]*[\w\]]|\w+(-\w+)+|\d`), "_"},
	{regexp.MustCompile(`\s+`), " "},
}

func signature(reason Reason, words string) string {
	for _, particular := range particulars {
		words = particular.pattern.ReplaceAllString(words, particular.blank)
	}
	// The end of a chain of errors tells the most.
	if letters := []rune(words); len(letters) > maxSignature {
		words = string(letters[len(letters)-maxSignature:])
	}
	return strings.TrimSuffix(string(reason)+": "+strings.TrimSpace(words), ": ")
}

var plainWord = regexp.MustCompile(`[A-Za-z]{2,}`)

// SameProblem reports whether two signatures have one reason and one root cause. What a release
// wraps around that cause may differ.
func SameProblem(a, b string) bool {
	reasonA, wordsA, _ := strings.Cut(a, ": ")
	reasonB, wordsB, _ := strings.Cut(b, ": ")
	return reasonA == reasonB && rootCause(wordsA) == rootCause(wordsB)
}

// rootCause is the last clause that is more than a value.
func rootCause(words string) string {
	for _, clause := range slices.Backward(strings.Split(words, ": ")) {
		if found := plainWord.FindAllString(clause, -1); len(found) > 1 {
			return strings.ToLower(strings.Join(found, " "))
		}
	}
	return words
}

// SameCrash reports whether two crashes are sightings of one. Before 2.9 the operator and the adapter
// run the same scalers, so either may be the first to meet a fault.
func SameCrash(a, b trace.Crash) bool {
	return signature(Crashed, a.Words) == signature(Crashed, b.Words)
}
