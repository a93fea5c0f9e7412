package network

import (
	"crypto/tls"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// maxRequests bounds the distinct requests that are kept about one subject.
const maxRequests = 8

// host is one address with its server. It implements standin.Host, and the listener that the server gets.
type host struct {
	net.Listener
	server   standin.Server
	protocol standin.Protocol
	config   *tls.Config
	// shared is the load of all hosts, unless own holds one.
	shared func() standin.Load
	own    atomic.Value
	// number is the last load that was a number. A request can be under way when the server goes down,
	// and must not be told that the load is 0.
	number atomic.Int64
	// answersWhenDown is set once a trigger's plan asks for it.
	answersWhenDown atomic.Bool
	// quantities holds an int for each quantity that has a load of its own.
	quantities sync.Map
	// consumers holds a standin.Consumers for each subject of which that is known.
	consumers sync.Map

	lock        sync.Mutex
	connections map[*connection]bool
	requests    map[string][]string
}

func (h *host) takesConnections() bool {
	load := h.load()
	return load != standin.Absent && (load != standin.Down || h.answersWhenDown.Load())
}

func (h *host) load() standin.Load {
	if own, isSet := h.own.Load().(standin.Load); isSet && h.shared() != standin.Absent {
		return own
	}
	return h.shared()
}

// applyLoad takes up the present load, and ends every connection if the server now takes none.
func (h *host) applyLoad() {
	if load := h.load(); load != standin.Down && load != standin.Absent {
		h.number.Store(int64(load.Number()))
	}
	if !h.takesConnections() {
		h.resetConnections()
	}
}

func (h *host) IsDown() bool     { return h.load() == standin.Down }
func (h *host) TLS() *tls.Config { return h.config }

func (h *host) Load(quantity string) int {
	if own, isSet := h.quantities.Load(quantity); isSet {
		return own.(int)
	}
	return int(h.number.Load())
}

func (h *host) Consumers(subject string) standin.Consumers {
	if consumers, isKnown := h.consumers.Load(subject); isKnown {
		return consumers.(standin.Consumers)
	}
	return standin.UnknownConsumers
}

func (h *host) Record(subject, request string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if known := h.requests[subject]; len(known) < maxRequests && !slices.Contains(known, request) {
		h.requests[subject] = append(known, request)
	}
}

func (h *host) recorded(subject string) []string {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.Clone(h.requests[subject])
}

// Accept passes on only the connections that come while the servers are up.
func (h *host) Accept() (net.Conn, error) {
	for {
		raw, err := h.Listener.Accept()
		if err != nil {
			return nil, err
		}
		// The connection is noted before the load is looked at, so that a server that goes down in
		// between cannot miss it.
		accepted := &connection{TCPConn: raw.(*net.TCPConn), host: h}
		h.lock.Lock()
		h.connections[accepted] = true
		h.lock.Unlock()
		if h.takesConnections() {
			return accepted, nil
		}
		accepted.reset()
	}
}

// resetConnections ends every connection, as a server that goes down does.
func (h *host) resetConnections() {
	h.lock.Lock()
	open := slices.Collect(maps.Keys(h.connections))
	h.lock.Unlock()
	for _, c := range open {
		c.reset()
	}
}

type connection struct {
	*net.TCPConn
	host *host
}

func (c *connection) reset() {
	_ = c.SetLinger(0)
	_ = c.Close()
}

func (c *connection) Close() error {
	c.host.lock.Lock()
	delete(c.host.connections, c)
	c.host.lock.Unlock()
	return c.TCPConn.Close()
}
