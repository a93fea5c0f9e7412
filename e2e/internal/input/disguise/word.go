package disguise

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	digits    = "0123456789"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	// measure matches a duration, a quantity, or a number with an exponent. Only its digits are replaced.
	measure = regexp.MustCompile(`^(?:(?:\d+(?:ns|us|ms|s|m|h))+\d*|\d+(?:[KMGT]i|[kMGT]|[eE]\d*))$`)
	number  = regexp.MustCompile(`\d+`)

	// limits holds the largest octet, port and integers. A parser refuses a number that is past its own.
	limits = []uint64{math.MaxUint8, math.MaxUint16, math.MaxInt32, math.MaxUint32, math.MaxInt64, math.MaxUint64}
)

// wordShape is all that a disguise shows of a run of letters and digits, beside its length. It
// does not say where in the word the capitals and digits are.
type wordShape struct {
	hasLower, hasUpper, hasDigit, startsWithDigit, isHex bool
}

func shapeOf(word string) wordShape {
	return wordShape{
		hasLower:        strings.ContainsAny(word, lowerCase),
		hasUpper:        strings.ContainsAny(word, upperCase),
		hasDigit:        strings.ContainsAny(word, digits),
		startsWithDigit: strings.ContainsAny(word[:1], digits),
		isHex:           !strings.ContainsAny(word, lowerCase[6:]+upperCase[6:]),
	}
}

func (s wordShape) letters() string {
	count := len(lowerCase)
	if s.isHex {
		count = 6
	}
	letters := ""
	if s.hasLower {
		letters += lowerCase[:count]
	}
	if s.hasUpper {
		letters += upperCase[:count]
	}
	return letters
}

// drawWord returns a word of the same length and shape that means nothing to a parser.
func drawWord(random *rand.Rand, word string) string {
	shape := shapeOf(word)
	letters := shape.letters()
	if letters == "" || measure.MatchString(word) {
		return number.ReplaceAllStringFunc(word, func(n string) string { return drawNumber(random, n) })
	}
	first, others := letters, letters
	if shape.startsWithDigit {
		first = digits
	}
	if shape.hasDigit {
		others += digits
	}
	for {
		drawn := drawFrom(random, first, others, len(word))
		if shapeOf(drawn) == shape && !measure.MatchString(drawn) && !IsKeyword(drawn) {
			return drawn
		}
	}
}

// drawNumber returns a number of as many digits, on the same side of every limit.
func drawNumber(random *rand.Rand, n string) string {
	switch {
	case n == "0" || n == "1":
		return n
	case n[0] == '0':
		return drawFrom(random, "0", digits, len(n))
	}
	for {
		drawn := drawFrom(random, digits[1:], digits, len(n))
		if limitsPassed(drawn) == limitsPassed(n) && !IsKeyword(drawn) {
			return drawn
		}
	}
}

func limitsPassed(n string) int {
	value, err := strconv.ParseUint(n, 10, 64)
	if err != nil {
		return len(limits)
	}
	passed, _ := slices.BinarySearch(limits, value)
	return passed
}

func drawFrom(random *rand.Rand, first, others string, length int) string {
	drawn := []byte{pick(random, first)}
	for len(drawn) < length {
		drawn = append(drawn, pick(random, others))
	}
	return string(drawn)
}

func pick(random *rand.Rand, characters string) byte {
	return characters[random.IntN(len(characters))]
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
