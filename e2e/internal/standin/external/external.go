// Package external stands in for a user's external scaler: the gRPC service
// externalscaler.ExternalScaler, which the triggers external and external-push read.
package external

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/grpcwire"
)

// A real scaler chooses these itself, so no manifest has them.
const (
	metricName = "load"
	targetSize = 10
)

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	if trigger.Type != "external" && trigger.Type != "external-push" {
		return standin.Plan{}, false
	}
	address, ok := addressOf(trigger.Parameters["scalerAddress"])
	if !ok {
		return standin.Plan{}, false
	}
	return standin.Plan{
		Addresses: []string{address},
		Subject:   settingsOf(trigger.Parameters).subject(),
		Supplied:  []string{fmt.Sprintf("the external scaler's metric %q, with a target size of %d", metricName, targetSize)},
	}, true
}

// addressOf reads a gRPC target. That is no URL: gRPC cannot dial one that starts with http://.
func addressOf(target string) (string, bool) {
	endpoint := strings.TrimPrefix(strings.TrimPrefix(target, "dns:///"), "passthrough:///")
	parsed, err := url.Parse("//" + endpoint)
	if err != nil || parsed.Host != endpoint || strings.HasSuffix(endpoint, ":") {
		return "", false
	}
	return standin.Address(parsed.Hostname(), cmp.Or(parsed.Port(), "443"))
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	s := &scaler{host: host, expected: map[string]settings{}}
	config := host.TLS().Clone()
	config.NextProtos = []string{"h2"}
	grpcwire.Serve(standin.PlainOrTLS(listener, config), s.handle)
	return s, nil
}
