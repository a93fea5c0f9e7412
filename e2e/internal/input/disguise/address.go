package disguise

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"regexp"
)

var addressPatterns = []*regexp.Regexp{
	regexp.MustCompile(`\d+(?:\.\d+){3}`),
	regexp.MustCompile(`[[:xdigit:]]*:[[:xdigit:]]*:[[:xdigit:]:.]*`),
}

// address is an IP address as a text spells it.
type address struct {
	text string
	ip   netip.Addr
}

// addressesIn returns a text's IP addresses, by offset.
func addressesIn(text string) map[int]address {
	found := map[int]address{}
	for _, pattern := range addressPatterns {
		for _, span := range pattern.FindAllStringIndex(text, -1) {
			start, end := span[0], span[1]
			ip, err := netip.ParseAddr(text[start:end])
			inWord := start > 0 && (isAlphanumeric(text[start-1]) || text[start-1] == '%') || end < len(text) && isAlphanumeric(text[end])
			if err == nil && !inWord {
				found[start] = address{text[start:end], ip}
			}
		}
	}
	return found
}

// drawAddress keeps an address of this machine. Any other moves to a range that is reserved for
// tests, so that it is never link-local, a cloud's metadata service, or somebody's server.
func drawAddress(random *rand.Rand, a address) string {
	switch {
	case a.ip.IsLoopback() || a.ip.IsUnspecified():
		return a.text
	case a.ip.Is4():
		return fmt.Sprintf("198.%d.%d.%d", 18+random.IntN(2), random.IntN(256), 1+random.IntN(254))
	}
	return fmt.Sprintf("2001:db8::%x:%x", random.IntN(1<<16), random.IntN(1<<16))
}
