package disguise

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode/utf8"
)

// isBinary reports whether a value is no text at all, so that its punctuation is no shape either.
func isBinary(value string) bool {
	return !utf8.ValidString(value) && strings.ContainsFunc(value, isControl)
}

func isControl(c rune) bool { return c < ' ' && c != '\n' && c != '\r' && c != '\t' }

// wrappedText is text in base64, perhaps after a label, as in Elastic's cloud ID.
type wrappedText struct{ label, text, trailer string }

var labelledBase64 = regexp.MustCompile(`^([\w.-]*:)?([A-Za-z0-9+/]{16,}={0,2})(\s*)$`)

func unwrapBase64(value string) (wrappedText, bool) {
	parts := labelledBase64.FindStringSubmatch(value)
	if parts == nil {
		return wrappedText{}, false
	}
	text, err := base64.StdEncoding.DecodeString(parts[2])
	if err != nil || !utf8.Valid(text) || strings.ContainsFunc(string(text), isControl) {
		return wrappedText{}, false
	}
	return wrappedText{label: parts[1], text: string(text), trailer: parts[3]}, true
}

func (w wrappedText) rewrap(label, text string) string {
	return label + base64.StdEncoding.EncodeToString([]byte(text)) + w.trailer
}
