package network

import (
	"fmt"
	"net/rpc"
	"os"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Client controls the stand-ins from outside their network.
type Client struct{ rpc *rpc.Client }

// Dial connects to the stand-ins that were started in a directory. It fails until they listen.
func Dial(dir string) (*Client, error) {
	// Through its descriptor, a directory of any length has a path that is short enough for a socket.
	opened, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	client, err := rpc.Dial("unix", fmt.Sprintf("/proc/self/fd/%d/%s", opened.Fd(), socketFile))
	return &Client{client}, err
}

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

// ForgetRequests is for when another KEDA takes over.
func (c *Client) ForgetRequests() error { return c.rpc.Call("Network.ForgetRequests", 0, nil) }

// Close leaves the stand-ins running.
func (c *Client) Close() error { return c.rpc.Close() }
