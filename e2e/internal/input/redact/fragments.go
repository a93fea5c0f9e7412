package redact

import (
	"regexp"
	"strings"
)

const (
	// A text that shares this many bytes in a row with a token quotes it.
	windowLength = 12
	// A long token is indexed at intervals, to save memory. A fragment of it needs that many bytes more.
	longToken, longStride = 256, 8
)

var (
	token = regexp.MustCompile(`[\w+/-]{12,}=?`)
	// Innocent text repeats names, paths and the keys of a connection string, so those are no tokens.
	plainWords = regexp.MustCompile(`^(?:[A-Z]?[a-z_/-]{1,40}|[A-Za-z]{1,32}=|[A-Z_]{1,40}=)=?$`)
	plainWord  = regexp.MustCompile(`^[A-Z]?[a-z_/-]*$`)
	// A parser cuts a password at these characters, and quotes or masks only one side.
	piece = regexp.MustCompile(`[^\s@:/?#,;&=|%\\'"]+`)
)

// piecesOf returns what may be left of a password that a parser has cut. A short, plain word after
// a cut counts only with the character at which it was cut.
func piecesOf(password string) (pieces []string) {
	for _, span := range piece.FindAllStringIndex(password, -1) {
		start, end := span[0], span[1]
		word := password[start:end]
		switch {
		case IsTooCommon(word):
		case start == 0 || len(word) >= 8 || !plainWord.MatchString(word):
			pieces = append(pieces, word)
		default:
			pieces = append(pieces, password[start-1:end])
		}
	}
	return pieces
}

// fragments finds parts of long tokens, such as one that a message cuts short or breaks into lines.
type fragments map[string]position

type position struct {
	token  string
	offset int
}

func (f fragments) addTokensOf(secret string) {
	for _, token := range token.FindAllString(secret, -1) {
		if plainWords.MatchString(token) {
			continue
		}
		token = strings.TrimLeft(token, "/")
		stride := 1
		if len(token) > longToken {
			stride = longStride
		}
		for offset := 0; offset+windowLength <= len(token); offset += stride {
			window := token[offset : offset+windowLength]
			_, known := f[window]
			if !known && (stride > 1 || !plainWord.MatchString(window)) {
				f[window] = position{token, offset}
			}
		}
	}
}

func (f fragments) find(text string) (spans []Span) {
	for at := 0; len(f) > 0 && at+windowLength <= len(text); at++ {
		found, known := f[text[at:at+windowLength]]
		if !known {
			continue
		}
		// The match grows in both directions for as long as the text and the token agree.
		shift := found.offset - at
		start, end := at, at+windowLength
		for start > 0 && start+shift > 0 && text[start-1] == found.token[start+shift-1] {
			start--
		}
		for end < len(text) && end+shift < len(found.token) && text[end] == found.token[end+shift] {
			end++
		}
		spans = append(spans, Span{start, end})
		at = end - windowLength
	}
	return spans
}
