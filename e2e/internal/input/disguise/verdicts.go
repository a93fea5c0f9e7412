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

// verdicts says which parsers accept a value. Keeping the shape nearly always keeps them; they
// catch the rest, such as a duration that overflows.
type verdicts struct {
	url, escapes, base64, json, utf8, integer, float, duration bool
}

func verdictsOn(value string) verdicts {
	trimmed := strings.TrimSpace(value)
	return verdicts{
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
