// Package rabbitmq stands in for RabbitMQ, over AMQP 0-9-1 and its management API. Every queue
// exists, and holds as many messages as the load.
package rabbitmq

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// access is a way to ask about a queue.
type access string

const (
	byAMQP  access = "amqp"
	byHTTP  access = "http"
	byRegex access = "regex"
)

var schemes = map[string]struct {
	access access
	port   string
}{
	"amqp":  {byAMQP, "5672"},
	"amqps": {byAMQP, "5671"},
	"http":  {byHTTP, "80"},
	"https": {byHTTP, "443"},
}

// Protocol serves the trigger rabbitmq.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	wanted, ok := parse(trigger)
	if !ok {
		return standin.Plan{}, false
	}
	plan := standin.Plan{Addresses: []string{wanted.address}, Subject: wanted.queue.subject(), CountsConsumers: wanted.rates.deliver != anyRate}
	plan.Measure = wanted.rates.measure()
	if wanted.queue.access == byRegex {
		plan.Supplied = append(plan.Supplied, "one RabbitMQ queue that matches the pattern")
	}
	if wanted.rates.deliver == onePerSecond {
		plan.Supplied = append(plan.Supplied, "RabbitMQ consumers that take one message a second while there is load")
	}
	return plan, true
}

// queue is what a trigger or a request names. With byRegex, the name is a pattern.
type queue struct {
	access      access
	vhost, name string
}

func (q queue) subject() string {
	return fmt.Sprintf("%s vhost=%s queue=%s", q.access, q.vhost, q.name)
}

// target is what a trigger reads, and where.
type target struct {
	address string
	queue   queue
	rates   rates
}

func parse(trigger standin.ResolvedTrigger) (target, bool) {
	parameters := trigger.Parameters
	if trigger.Type != "rabbitmq" || parameters["queueName"] == "" {
		return target{}, false
	}
	// With this, KEDA first fetches a token from a server of the user's.
	if parameters["oauthTokenURI"] != "" {
		return target{}, false
	}
	host, err := url.Parse(parameters["host"])
	if err != nil {
		return target{}, false
	}
	scheme, known := schemes[host.Scheme]
	protocol := cmp.Or(parameters["protocol"], "auto")
	// KEDA never connects if the protocol is not that of the scheme.
	if !known || (protocol != "auto" && access(protocol) != scheme.access) {
		return target{}, false
	}
	address, canDial := standin.Address(host.Hostname(), cmp.Or(host.Port(), scheme.port))
	if !canDial {
		return target{}, false
	}
	wanted := target{
		address: address,
		queue: queue{
			access: scheme.access,
			vhost:  cmp.Or(parameters["vhostName"], vhostOf(host, scheme.access), "/"),
			name:   parameters["queueName"],
		},
	}
	if scheme.access == byHTTP {
		wanted.rates = modes[parameters["mode"]]
		useRegex, _ := strconv.ParseBool(parameters["useRegex"])
		if useRegex {
			wanted.queue.access = byRegex
		}
	}
	return wanted, true
}

// vhostOf is the whole path for AMQP. The management API may be under a prefix, so there it is the last segment.
func vhostOf(host *url.URL, by access) string {
	if by == byAMQP {
		return strings.TrimPrefix(host.Path, "/")
	}
	path := host.EscapedPath()
	return unescape(path[strings.LastIndex(path, "/")+1:])
}

func unescape(segment string) string {
	text, err := url.PathUnescape(segment)
	if err != nil {
		return segment
	}
	return text
}
