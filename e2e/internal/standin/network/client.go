package network

import (
	"net"
	"net/rpc"
	"sync/atomic"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Client controls the stand-ins from outside their network. Until it is connected there are no
// stand-ins, so its calls do nothing and find nothing.
type Client struct{ rpc atomic.Pointer[rpc.Client] }

// Connect takes a connection to SocketFile.
func (c *Client) Connect(connection net.Conn) { c.rpc.Store(rpc.NewClient(connection)) }

// IsConnected reports whether Connect has been called.
func (c *Client) IsConnected() bool { return c.rpc.Load() != nil }

func (c *Client) call(method string, argument, reply any) error {
	if !c.IsConnected() {
		return nil
	}
	return c.rpc.Load().Call(method, argument, reply)
}

// Serve starts what a trigger needs, or says why not. Connect first.
func (c *Client) Serve(trigger standin.ResolvedTrigger) (why string, err error) {
	err = c.call("Network.Serve", trigger, &why)
	return why, err
}

// SetLoad sets what all stand-ins report.
func (c *Client) SetLoad(load standin.Load) error { return c.call("Network.SetLoad", load, nil) }

// SetOwnLoad sets what one trigger reads, until the next SetLoad.
func (c *Client) SetOwnLoad(plan standin.Plan, load int) error {
	return c.call("Network.SetOwnLoad", OwnLoad{plan, load}, nil)
}

// SetConsumers tells a trigger's stand-ins how many pods are working on its subject.
func (c *Client) SetConsumers(plan standin.Plan, consumers standin.Consumers) error {
	return c.call("Network.SetConsumers", ConsumersOf{plan, consumers}, nil)
}

// Requests returns the distinct requests that concern a trigger, sorted.
func (c *Client) Requests(plan standin.Plan) (requests []string, err error) {
	err = c.call("Network.Requests", plan, &requests)
	return requests, err
}

// WasLookedUp reports whether anyone has asked for the address of one of a trigger's hosts.
func (c *Client) WasLookedUp(plan standin.Plan) (was bool, err error) {
	err = c.call("Network.WasLookedUp", plan, &was)
	return was, err
}

// ForgetRequests drops the recorded requests, so that they do not count as those of the next KEDA.
func (c *Client) ForgetRequests() error { return c.call("Network.ForgetRequests", 0, nil) }

// Close leaves the stand-ins running.
func (c *Client) Close() error {
	if !c.IsConnected() {
		return nil
	}
	return c.rpc.Load().Close()
}
