package outside

import (
	"regexp"
	"strings"
)

var absence = regexp.MustCompile(`(?i)\bno .*(given|provided)|missing|required|not found`)

// LacksCredential reports whether the missing credentials can explain all of an error of KEDA's.
func LacksCredential(message string, missing []string) bool {
	for line := range strings.Lines(message) {
		if !absence.MatchString(line) {
			return false
		}
	}
	return len(missing) > 0 && message != ""
}
