// Package standintest runs a stand-in on loopback, for the tests of its protocol.
package standintest

import (
	"crypto/tls"
	"net"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Host implements standin.Host. Its certificate is one that no client trusts.
type Host struct {
	standin.Server
	// Address is where the server listens.
	Address string
	config  *tls.Config

	lock      sync.Mutex
	load      int
	ownLoads  map[string]int
	consumers standin.Consumers
	requests  map[string][]string
}

// Start serves a protocol until the test ends.
func Start(t testing.TB, protocol standin.Protocol) *Host {
	t.Helper()
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	host := &Host{Address: listener.Addr().String(), config: &tls.Config{Certificates: certified.TLS.Certificates}, requests: map[string][]string{}, ownLoads: map[string]int{}, consumers: standin.UnknownConsumers}
	host.Server, err = protocol.Start(listener, host)
	require.NoError(t, err)
	return host
}

// SetLoad changes what the server reports.
func (h *Host) SetLoad(load int) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.load = load
}

// SetOwnLoad changes what the server reports to one trigger.
func (h *Host) SetOwnLoad(plan standin.Plan, load int) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.ownLoads[plan.Quantity()] = load
}

// SetConsumers changes how many work on each subject.
func (h *Host) SetConsumers(consumers standin.Consumers) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.consumers = consumers
}

// Consumers implements standin.Host.
func (h *Host) Consumers(string) standin.Consumers {
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.consumers
}

// Requests returns the distinct requests about a subject, in order.
func (h *Host) Requests(subject string) []string {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.Clone(h.requests[subject])
}

// IsDown implements standin.Host.
func (*Host) IsDown() bool { return false }

// Load implements standin.Host.
func (h *Host) Load(quantity string) int {
	h.lock.Lock()
	defer h.lock.Unlock()
	if own, isSet := h.ownLoads[quantity]; isSet {
		return own
	}
	return h.load
}

// Record implements standin.Host.
func (h *Host) Record(subject, request string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if !slices.Contains(h.requests[subject], request) {
		h.requests[subject] = append(h.requests[subject], request)
	}
}

// TLS implements standin.Host.
func (h *Host) TLS() *tls.Config { return h.config }
