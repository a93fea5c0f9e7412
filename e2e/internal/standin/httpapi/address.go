package httpapi

import (
	"cmp"
	"net/url"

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
	address, canDial := standin.Address(parsed.Hostname(), cmp.Or(parsed.Port(), defaultPort))
	if !known || !canDial {
		return standin.Plan{}, false
	}
	return standin.Plan{Addresses: []string{address}, Subject: subject}, true
}
