package redact

import (
	"regexp"
	"strings"
)

var (
	// A password may hold an @, and a list of URLs holds several, so both the first and the last @ are
	// tried. The groups are the scheme and the password. A MySQL DSN has no scheme.
	loginPatterns = []*regexp.Regexp{
		regexp.MustCompile(`(\w*)://[^\s:/@]*:([^\s@]+)@`),
		regexp.MustCompile(`(\w*)://[^\s:/]*:(\S.*)@`),
		regexp.MustCompile(`^()[^\s:/]*:(/?[^\s/].*)@`),
		regexp.MustCompile(`()[^\s:/]+:(\S+)@(?:tcp|unix)\(`),
	}
	// What follows a port looks like a password if the path or the query has an @.
	portAndQuery = regexp.MustCompile(`^\d+(/\S*)?[?\s]`)
	portAndPath  = regexp.MustCompile(`^(80|443|\d{4,5})/`)
	sentence     = regexp.MustCompile(`\s.*\s`)
	oneURL       = regexp.MustCompile(`^[\w+]+://.*@\S+$`)

	// The groups are the scheme, the user and the password.
	userInURL = regexp.MustCompile(`([\w+]*)://([^\s:/?#@]+)(?::([^\s@]*))?@`)
	// A service that takes a key as the user ignores the password, or asks for one of these.
	dummyPassword = regexp.MustCompile(`(?i)^(.?|x-oauth-basic|api_token)$`)
	// With these schemes, a user is a login name. Others, such as https and nats, also take a key.
	loginScheme = regexp.MustCompile(`^(postgres|mysql|mongodb|sqlserver|amqp|ssh)`)
)

// Logins finds the passwords in the URLs of a text, and the keys that stand in place of a user.
func Logins(text string) (spans []Span) {
	if !strings.Contains(text, "@") {
		return nil
	}
	for _, pattern := range loginPatterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			scheme, password := text[match[2]:match[3]], text[match[4]:match[5]]
			switch {
			case strings.HasPrefix(text[match[5]:], "@sha256:"):
				// This is the tag of an image.
			case portAndQuery.MatchString(password), strings.HasPrefix(scheme, "http") && portAndPath.MatchString(password):
			case sentence.MatchString(password) && !oneURL.MatchString(text):
			default:
				spans = append(spans, Span{match[4], match[5]})
			}
		}
	}
	for _, match := range userInURL.FindAllStringSubmatchIndex(text, -1) {
		scheme, user := text[match[2]:match[3]], text[match[4]:match[5]]
		hasPassword := match[6] >= 0 && !dummyPassword.MatchString(text[match[6]:match[7]])
		isPlain := plainWord.MatchString(user)
		isLoginName := hasPassword && (len(user) < 16 || isPlain) || loginScheme.MatchString(scheme) && isPlain
		if !isLoginName {
			spans = append(spans, Span{match[4], match[5]})
		}
	}
	return Merge(spans)
}

var (
	webURL     = regexp.MustCompile(`https?://\S+`)
	segmentURL = regexp.MustCompile(`[\w-]{20,}`)
)

// keysInPaths finds the generated keys in web addresses, such as that of a chat's webhook.
func keysInPaths(text string) (spans []Span) {
	for _, address := range webURL.FindAllStringIndex(text, -1) {
		for _, segment := range segmentURL.FindAllStringIndex(text[address[0]:address[1]], -1) {
			span := Span{address[0] + segment[0], address[0] + segment[1]}
			if looksRandom(text[span.Start:span.End]) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}
