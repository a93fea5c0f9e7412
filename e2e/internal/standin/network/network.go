package network

import (
	"crypto/tls"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

// Network is all stand-ins of one cluster. Its exported methods are the calls that Client makes.
type Network struct {
	authority *pki.Identity
	load      atomic.Value

	lock sync.Mutex
	// names holds each host name's address. last is the address that was given out last.
	names map[string]netip.Addr
	last  netip.Addr
	// hosts holds the running stand-ins, by host:port.
	hosts map[string]*host
	// lookedUp holds those of the names that a client has asked for.
	lookedUp map[string]bool
}

func newNetwork(authority *pki.Identity) *Network {
	n := &Network{
		authority: authority, names: map[string]netip.Addr{}, last: netip.MustParseAddr("127.1.0.0"),
		hosts: map[string]*host{}, lookedUp: map[string]bool{},
	}
	n.load.Store(standin.Load("0"))
	return n
}

func (n *Network) currentLoad() standin.Load { return n.load.Load().(standin.Load) }

func (n *Network) resolve(name string) (netip.Addr, bool) {
	n.lock.Lock()
	defer n.lock.Unlock()
	address, known := n.names[name]
	if known {
		n.lookedUp[name] = true
	}
	return address, known && n.currentLoad() != standin.Absent
}

// Serve starts what a trigger needs. If that cannot be, why says so.
func (n *Network) Serve(trigger standin.ResolvedTrigger, why *string) error {
	if err := n.serve(trigger); err != nil {
		*why = err.Error()
	}
	return nil
}

func (n *Network) serve(trigger standin.ResolvedTrigger) error {
	protocol, plan, err := planFor(trigger)
	if err != nil {
		return err
	}
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, address := range plan.TokenServices {
		h, err := n.hostAt(address, identity.TokenService{})
		if err != nil {
			return err
		}
		h.answersWhenDown.Store(true)
	}
	for _, address := range plan.Addresses {
		h, err := n.hostAt(address, protocol)
		if err != nil {
			return err
		}
		if plan.AnswersWhenDown {
			h.answersWhenDown.Store(true)
		}
		if err := h.server.Expect(trigger); err != nil {
			return fmt.Errorf("its stand-in cannot serve it: %w", err)
		}
		if trigger.Load != "" {
			h.own.Store(trigger.Load)
			h.applyLoad()
		}
	}
	return nil
}

// hostAt returns the stand-in at an address, and starts it if need be.
func (n *Network) hostAt(address string, protocol standin.Protocol) (*host, error) {
	if n.hosts[address] == nil {
		if err := n.start(address, protocol); err != nil {
			return nil, fmt.Errorf("its stand-in did not start: %w", err)
		}
	}
	if n.hosts[address].protocol != protocol {
		return nil, errors.New("a trigger of another kind names the same address")
	}
	return n.hosts[address], nil
}

func (n *Network) start(address string, protocol standin.Protocol) error {
	name, port, _ := net.SplitHostPort(address) // planFor has checked it.
	name = canonical(name)
	if _, known := n.names[name]; !known {
		n.last = n.last.Next()
		n.names[name] = n.last
	}
	certificate, err := n.authority.Issue(pkix.Name{CommonName: "stand-in"}, name, n.names[name].String())
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort(n.names[name].String(), port))
	if err != nil {
		return err
	}
	h := &host{
		Listener: listener, protocol: protocol, shared: n.currentLoad, connections: map[*connection]bool{}, requests: map[string][]string{},
		config: &tls.Config{Certificates: []tls.Certificate{certificate.TLS()}},
	}
	h.applyLoad()
	h.server, err = protocol.Start(h, h)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	n.hosts[address] = h
	return nil
}

// SetLoad takes effect before it returns, and ends every load that SetOwnLoad has set.
func (n *Network) SetLoad(load standin.Load, _ *struct{}) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	n.load.Store(load)
	for _, h := range n.hosts {
		h.applyLoad()
		h.quantities.Clear()
	}
	return nil
}

// OwnLoad is the argument of SetOwnLoad.
type OwnLoad struct {
	Plan standin.Plan
	Load int
}

// SetOwnLoad sets what a trigger reads, and leaves the other values of its servers as they are.
func (n *Network) SetOwnLoad(own OwnLoad, _ *struct{}) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, address := range own.Plan.Addresses {
		if h := n.hosts[address]; h != nil {
			h.quantities.Store(own.Plan.Quantity(), own.Load)
		}
	}
	return nil
}

// ConsumersOf is the argument of SetConsumers.
type ConsumersOf struct {
	Plan      standin.Plan
	Consumers standin.Consumers
}

// SetConsumers tells a trigger's stand-ins how many pods are working on its subject.
func (n *Network) SetConsumers(of ConsumersOf, _ *struct{}) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, address := range of.Plan.Addresses {
		if h := n.hosts[address]; h != nil {
			h.consumers.Store(of.Plan.Subject, of.Consumers)
		}
	}
	return nil
}

// Requests returns the distinct requests that concern a trigger, sorted.
func (n *Network) Requests(plan standin.Plan, requests *[]string) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, address := range plan.Addresses {
		if h := n.hosts[address]; h != nil {
			*requests = append(*requests, h.recorded(plan.Subject)...)
		}
	}
	slices.Sort(*requests)
	*requests = slices.Compact(*requests)
	return nil
}

// WasLookedUp reports whether anyone has asked for the address of one of a trigger's hosts.
func (n *Network) WasLookedUp(plan standin.Plan, was *bool) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	*was = slices.ContainsFunc(plan.Addresses, func(address string) bool {
		name, _, _ := net.SplitHostPort(address) // planFor has checked it.
		return n.lookedUp[canonical(name)]
	})
	return nil
}

// ForgetRequests drops the recorded requests, so that they do not count as those of the next KEDA.
func (n *Network) ForgetRequests(int, *struct{}) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, h := range n.hosts {
		h.lock.Lock()
		clear(h.requests)
		h.lock.Unlock()
	}
	return nil
}
