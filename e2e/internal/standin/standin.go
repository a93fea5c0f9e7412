// Package standin says what a stand-in for a user's server is. Each subpackage speaks one protocol.
// Only the answer is chosen: KEDA connects as it would in production, to the address in the manifest.
package standin

import (
	"crypto/tls"
	"net"
	"strconv"
	"strings"
)

// ResolvedTrigger is a trigger as KEDA's scaler gets it, with every reference resolved.
type ResolvedTrigger struct {
	Type string
	// Parameters holds its metadata, with each xFromEnv resolved as x, and what its authentication supplies.
	Parameters map[string]string
	// Load, if set, is what its servers report in place of the load that all others share.
	Load Load
	// Partitions holds those of Kafka's topics.
	Partitions Partitions
}

// HasFixedHost holds for Datadog, whose client takes only its own sites. All such triggers share one
// stand-in, and with it the load.
func HasFixedHost(triggerType string) bool { return triggerType == "datadog" }

// Plan is what a trigger needs of a stand-in.
type Plan struct {
	// Addresses are where KEDA will connect, as host:port, with the default port filled in.
	Addresses []string
	// Subject is what the trigger asks about, such as a query or a queue. It tells its requests from
	// those of other triggers on the same server.
	Subject string
	// Measure tells apart the values that triggers can read of one subject, such as a queue's length
	// and its rate. It is empty for the subject's usual value.
	Measure string
	// Supplied says what the stand-in makes up beside the load, if that can change the replicas.
	Supplied []string
	// AnswersWhenDown is for a client that retries a cut connection for many seconds, in which it
	// holds up the HPA controller for every object. Its server must then answer with an error.
	AnswersWhenDown bool
	// TokenServices are where KEDA gets the credentials of a cloud identity, as host:port.
	TokenServices []string
	// Needs holds what the server must be like for this trigger, where its requests do not tell it
	// from others. Two objects are played together only if they need the same of each key.
	Needs map[string]string
	// CountsConsumers is set if the value depends on how many of the workload's pods are running.
	CountsConsumers bool
}

// Quantity names the value that a trigger reads, for which a load of its own can be set.
func (p Plan) Quantity() string { return QuantityOf(p.Subject, p.Measure) }

// QuantityOf is Plan.Quantity for a server. Without a measure it is the subject itself.
func QuantityOf(subject, measure string) string {
	if measure == "" {
		return subject
	}
	return subject + "\n" + measure
}

// Address returns host:port for a Plan, or false if no client could dial that.
func Address(host, port string) (string, bool) {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || host == "" {
		return "", false
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), true
}

// ParseAddress is Address for a host and a port that are already joined.
func ParseAddress(address string) (string, bool) {
	// After an error both are empty, which Address refuses.
	host, port, _ := net.SplitHostPort(address)
	return Address(host, port)
}

// OneLine returns a query as a Plan's subject, which is the same whether or not a release trims it.
func OneLine(query string) string { return strings.Join(strings.Fields(query), " ") }

// Protocol is one kind of server.
type Protocol interface {
	// Plan returns false for a trigger of another protocol, and for one that this cannot serve.
	Plan(trigger ResolvedTrigger) (Plan, bool)
	// Start serves one address in the background, until the listener is closed. All triggers that name it share it.
	Start(listener net.Listener, host Host) (Server, error)
}

// Server is a running stand-in. It is safe for concurrent use.
type Server interface {
	// Expect prepares it for a trigger. It may be called again for the same one.
	Expect(trigger ResolvedTrigger) error
}

// Host is what a server runs on. While the load is "down", the host itself cuts all connections,
// unless a plan has AnswersWhenDown.
type Host interface {
	// IsDown reports that no request may get a value now.
	IsDown() bool
	// Load is what a Plan.Quantity must read as now: the queue's length, the lag, the query's result.
	Load(quantity string) int
	// Consumers says how many pods are working on a subject.
	Consumers(subject string) Consumers
	// Record notes a request that reads the load. Its text has no time, credential or
	// identifier of a connection in it, so that two versions that ask the same give the same.
	Record(subject, request string)
	// TLS has a certificate for this server's name and address, from an authority that KEDA trusts.
	TLS() *tls.Config
}
