package network

import (
	"net"
	"net/rpc"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Client controls the stand-ins from outside their network.
type Client struct{ rpc *rpc.Client }

// NewClient takes a connection to SocketFile.
func NewClient(connection net.Conn) *Client { return &Client{rpc.NewClient(connection)} }

// PlanFor returns what a trigger needs. An error says why it can have no stand-in.
func PlanFor(trigger standin.Trigger) (standin.Plan, error) {
	_, plan, err := planFor(trigger)
	return plan, err
}

// Serve starts what a trigger needs, or says why not.
func (c *Client) Serve(trigger standin.Trigger) (why string, err error) {
	err = c.rpc.Call("Network.Serve", trigger, &why)
	return why, err
}

// SetLoad sets what all stand-ins report.
func (c *Client) SetLoad(load standin.Load) error { return c.rpc.Call("Network.SetLoad", load, nil) }

// Requests returns the distinct requests that concern a trigger, sorted.
func (c *Client) Requests(plan standin.Plan) (requests []string, err error) {
	err = c.rpc.Call("Network.Requests", plan, &requests)
	return requests, err
}

// WasLookedUp reports whether anyone has asked for the address of one of a trigger's hosts.
func (c *Client) WasLookedUp(plan standin.Plan) (was bool, err error) {
	err = c.rpc.Call("Network.WasLookedUp", plan, &was)
	return was, err
}

// ForgetRequests drops the recorded requests, so that they do not count as those of the next KEDA.
func (c *Client) ForgetRequests() error { return c.rpc.Call("Network.ForgetRequests", 0, nil) }

// Close leaves the stand-ins running.
func (c *Client) Close() error { return c.rpc.Close() }
