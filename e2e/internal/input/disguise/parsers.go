package disguise

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// parsers says which parsers accept a value. A disguise of the same shape nearly always satisfies the
// same ones. Comparing them catches the rest, such as a duration that overflows.
type parsers struct {
	url, escapes, base64, json, utf8, integer, float, duration bool
}

func parsersOf(value string) parsers {
	trimmed := strings.TrimSpace(value)
	return parsers{
		url:      accepted(url.Parse(trimmed)),
		escapes:  accepted(url.PathUnescape(value)),
		base64:   accepted(base64.StdEncoding.DecodeString(value)),
		json:     json.Valid([]byte(value)),
		utf8:     utf8.ValidString(value),
		integer:  accepted(strconv.ParseInt(trimmed, 10, 64)),
		float:    accepted(strconv.ParseFloat(trimmed, 64)),
		duration: accepted(time.ParseDuration(trimmed)),
	}
}

func accepted[T any](_ T, err error) bool { return err == nil }
