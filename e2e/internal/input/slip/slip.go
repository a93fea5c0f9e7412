// Package slip tells a slip of the hand from a name or a key that is meant to be another.
package slip

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
)

const (
	// shortestWord leaves out words such as eu and us, or api and app, which differ by a letter on purpose.
	shortestWord = 4
	// longWord is the length from which a word may have two wrong letters.
	longWord = 11
)

// InName reports whether a reference was meant for an object of another name. All of their words
// but one must be equal, as those of orders-blue and orders-green are not.
func InName(written, name string) bool {
	isSeparator := func(r rune) bool { return r == '-' || r == '.' || r == '_' }
	own := strings.FieldsFunc(strings.ToLower(written), isSeparator)
	other := strings.FieldsFunc(strings.ToLower(name), isSeparator)
	if strings.Join(own, "") == strings.Join(other, "") {
		return written != name && digitsOf(written) == digitsOf(name) && (len(own) == len(other) || digitsOf(name) == "")
	}
	if len(own) != len(other) {
		return false
	}
	var differing []int
	for i := range own {
		if own[i] != other[i] {
			differing = append(differing, i)
		}
	}
	return len(differing) == 1 && inWord(own[differing[0]], other[differing[0]])
}

// inWord takes words in lower case. A slip seldom hits the first letter, and numbers tell siblings apart.
func inWord(written, word string) bool {
	if written == "" || written[0] != word[0] || digitsOf(written) != digitsOf(word) {
		return false
	}
	switch distance := edlib.OSADamerauLevenshteinDistance(written, word); {
	case distance == 1 && isAnagram(written, word):
		return true
	case len(word) >= longWord:
		return distance <= 2
	default:
		return distance == 1 && max(len(written), len(word)) >= shortestWord && !differsInLastLetter(written, word)
	}
}

// differsInLastLetter holds for siblings such as shardA and shardB.
func differsInLastLetter(a, b string) bool {
	return len(a) == len(b) && a[:len(a)-1] == b[:len(b)-1]
}

func isAnagram(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
