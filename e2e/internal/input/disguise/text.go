package disguise

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	percentEscape = regexp.MustCompile(`^%[[:xdigit:]]{2}`)
	jsonEscape    = regexp.MustCompile(`^\\(?:[\\bfnrt]|u[[:xdigit:]]{4})`)
)

// Punctuation gives a value its structure, and stays. Within each of these sets, no parser of
// addresses or credentials tells one character from another.
var interchangeable = []string{"!*~", "^|`"}

// drawText keeps the syntax of a text and draws all else anew.
func drawText(random *rand.Rand, text string, hasReferences bool) string {
	kept := syntaxOf(text, hasReferences)
	addresses := addressesIn(text)
	var disguise strings.Builder
	for at := 0; at < len(text); {
		rest := text[at:]
		drawn, length := "", 0
		address, isAddress := addresses[at]
		switch {
		case kept[at]:
			drawn, length = rest[:1], 1
		case isAddress:
			drawn, length = drawAddress(random, address), len(address.text)
		case rest[0] == '%' && percentEscape.MatchString(rest):
			drawn, length = drawPercentEscape(random, rest[:3]), 3
		case rest[0] == '\\' && jsonEscape.MatchString(rest):
			escape := jsonEscape.FindString(rest)
			drawn, length = drawJSONEscape(random, escape), len(escape)
		case isAlphanumeric(rest[0]):
			length = wordLength(rest)
			drawn = drawWordAfter(random, text[max(at-1, 0):at], rest[:length])
		default:
			_, length = utf8.DecodeRuneInString(rest)
			drawn = drawCharacter(random, rest[:length])
		}
		disguise.WriteString(drawn)
		at += length
	}
	return disguise.String()
}

func wordLength(text string) int {
	length := 0
	for length < len(text) && isAlphanumeric(text[length]) {
		length++
	}
	return length
}

// drawWordAfter does not let a word mend the broken escape that the character before it begins.
func drawWordAfter(random *rand.Rand, before, word string) string {
	isBroken := func(word string) bool {
		return !percentEscape.MatchString(before+word) && !jsonEscape.MatchString(before+word)
	}
	for {
		drawn := drawWord(random, word)
		if before != "%" && before != `\` || isBroken(drawn) || !isBroken(word) {
			return drawn
		}
	}
}

func drawPercentEscape(random *rand.Rand, escape string) string {
	code, _ := strconv.ParseUint(escape[1:], 16, 8) // It matched percentEscape.
	switch {
	case isAlphanumeric(byte(code)):
		return fmt.Sprintf("%%%02X", pick(random, lowerCase))
	case code >= utf8.RuneSelf && !utf8.RuneStart(byte(code)):
		return fmt.Sprintf("%%%02X", 0xa0+random.IntN(0x20))
	}
	return escape
}

func drawJSONEscape(random *rand.Rand, escape string) string {
	code, err := strconv.ParseUint(escape[2:], 16, 16)
	if err != nil || code < utf8.RuneSelf && !isAlphanumeric(byte(code)) {
		return escape
	}
	return fmt.Sprintf(`\u%04x`, 0x430+random.IntN(0x20))
}

// drawCharacter keeps the length in bytes, and the invisible characters that make a paste fail.
func drawCharacter(random *rand.Rand, character string) string {
	c, _ := utf8.DecodeRuneInString(character)
	switch {
	case !utf8.ValidString(character):
		return string([]byte{0xf8 + byte(random.IntN(8))})
	case c >= utf8.RuneSelf && unicode.IsGraphic(c) && !unicode.IsSpace(c):
		firstLetterOfLength := []rune{2: 0x430, 3: 0x4e00, 4: 0x20000}
		return string(firstLetterOfLength[len(character)] + random.Int32N(0x20))
	}
	for _, set := range interchangeable {
		if strings.Contains(set, character) {
			return string(pick(random, set))
		}
	}
	return character
}
