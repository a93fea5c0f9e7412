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
	leadingWord   = regexp.MustCompile(`^[[:alnum:]]+`)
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
		// part is the next piece of the text, and drawn takes its place.
		var part, drawn string
		address, isAddress := addresses[at]
		switch {
		case kept[at]:
			part = rest[:1]
			drawn = part
		case isAddress:
			part = address.text
			drawn = drawAddress(random, address)
		case rest[0] == '%' && percentEscape.MatchString(rest):
			part = rest[:3]
			drawn = drawPercentEscape(random, part)
		case rest[0] == '\\' && jsonEscape.MatchString(rest):
			part = jsonEscape.FindString(rest)
			drawn = drawJSONEscape(random, part)
		case isAlphanumeric(rest[0]):
			part = leadingWord.FindString(rest)
			drawn = drawWordAfter(random, text[max(at-1, 0):at], part)
		default:
			_, length := utf8.DecodeRuneInString(rest)
			part = rest[:length]
			drawn = drawCharacter(random, part)
		}
		disguise.WriteString(drawn)
		at += len(part)
	}
	return disguise.String()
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

// drawPercentEscape replaces an escaped letter or a part of one, and keeps escaped punctuation.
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

// drawJSONEscape replaces an escaped letter with a Cyrillic one, and keeps escaped punctuation.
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
		// Cyrillic and Chinese letters take two, three and four bytes.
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
