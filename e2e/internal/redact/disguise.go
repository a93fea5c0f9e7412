package redact

import (
	"regexp"
	"strings"
)

var (
	// Secrets also hold switches, ports and stock names, of which every message is full.
	ordinary = regexp.MustCompile(`^(?i:true|false|yes|no|none|null|enabled?|disabled?|required?|prefer|verify-(ca|full)|` +
		`plain(text)?|scram_sha(256|512)|oauthbearer|gssapi|basic|bearer|tls|https?|amqps?|tcp|keda|default|localhost|` +
		`user(name)?|password|secret|token|error|\d{1,5})$`)

	// The words that give a URL or a connection string its structure.
	syntax = regexp.MustCompile(`^(?i:rediss?|postgres(ql)?|mysql|mongodb|srv|sqlserver|sb|nats|host|port|dbname|database|server|sslmode|` +
		`DefaultEndpointsProtocol|Account(Name|Key|Endpoint)|Endpoint(Suffix)?|SharedAccessKey(Name)?|EntityPath)$`)

	structured = regexp.MustCompile(`://|@tcp\(|(?i:host|server|endpoint|accountname)=|^[\w.-]+:\d+(,|$)`)
	word       = regexp.MustCompile(`[^\s:/@?&=;,()+]+`)
	digits     = regexp.MustCompile(`^\d+$`)
)

func isOrdinary(value string) bool { return len(value) < 16 && ordinary.MatchString(value) }

// Disguise returns a harmless value that KEDA parses as it would the secret: a URL stays a URL,
// a number a number, and a switch such as "enable" stays as it is.
func Disguise(secret string) string {
	plain := strings.ToLower(Mark)
	disguiseWord := func(text string) string {
		switch {
		case digits.MatchString(text):
			return "1"
		case isOrdinary(text) || syntax.MatchString(text):
			return text
		}
		return plain
	}
	switch {
	case secret == "":
		return ""
	case structured.MatchString(secret):
		// A password's own punctuation must not pass for structure.
		for _, password := range Embedded(secret) {
			if len(password) >= minLength && !isOrdinary(password) && !strings.HasSuffix(password, "@") && !assignment.MatchString(password) {
				secret = strings.ReplaceAll(secret, password, plain)
			}
		}
		return word.ReplaceAllStringFunc(secret, disguiseWord)
	case digits.MatchString(secret) || isOrdinary(secret):
		return disguiseWord(secret)
	}
	return plain
}
