package httpapi

import (
	"cmp"
	"net"
	"net/url"
	"strconv"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// planForSDKAt plans a server whose client is a cloud's SDK, all of which retry.
func planForSDKAt(rawURL, subject string) (standin.Plan, bool) {
	plan, ok := planAt(rawURL, subject)
	plan.AnswersWhenDown = ok
	return plan, ok
}

// planAt plans a server at a URL. It returns false for one that an HTTP client cannot dial.
func planAt(rawURL, subject string) (standin.Plan, bool) {
	parsed, err := url.Parse(rawURL)
	if err != nil || subject == "" {
		return standin.Plan{}, false
	}
	defaultPort, known := defaultPorts[parsed.Scheme]
	port, err := strconv.ParseUint(cmp.Or(parsed.Port(), defaultPort), 10, 16)
	if !known || err != nil || port == 0 || parsed.Hostname() == "" {
		return standin.Plan{}, false
	}
	address := net.JoinHostPort(parsed.Hostname(), strconv.FormatUint(port, 10))
	return standin.Plan{Addresses: []string{address}, Subject: subject}, true
}
