package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/rpc"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

const (
	containerDir = "/cluster"
	copyTimeout  = 10 * time.Minute
	endTimeout   = 30 * time.Second
)

// runningContainer has no network and no directory of the host. All that goes in or out is
// multiplexed over its standard input and output, and it ends when they close.
type runningContainer struct {
	engine container.Engine
	name   string
	client *exec.Cmd
	stderr bytes.Buffer
	// session's first stream carries the calls, and each later one a connection.
	session *yamux.Session

	lock      sync.Mutex
	copied    []string
	listeners []net.Listener
}

// OpenContainer starts a supervisor in a container. An isolated one has only loopback.
func OpenContainer(ctx context.Context, image Image, isolated bool) (*Sandbox, error) {
	if err := image.load(ctx); err != nil {
		return nil, err
	}
	c := &runningContainer{engine: image.engine, name: dirPrefix + strings.ToLower(rand.Text()[:8]), copied: slices.Clone(image.paths)}
	// The engine would keep a copy of standard output, which is all the traffic.
	args := []string{"run", "--rm", "--interactive", "--pull=never", "--name=" + c.name, "--log-driver=none",
		"--cap-drop=ALL", "--cap-add=NET_BIND_SERVICE", "--security-opt=no-new-privileges", "--env=" + supervisorVariable + "=" + inContainer}
	if isolated {
		args = append(args, "--network=none")
	}
	// It outlives ctx, so that logs can still be saved after a Ctrl-C.
	calls, err := c.start(context.WithoutCancel(ctx), append(args, image.reference, image.paths[0]))
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Dir: containerDir, Isolated: isolated, client: rpc.NewClient(calls), container: c}
	defer context.AfterFunc(ctx, func() { _ = c.session.Close() })()
	if err := s.call("PrepareContainer", isolated, nil); err != nil {
		return nil, errors.Join(c.close(), fmt.Errorf("%s could not run the supervisor (%w): %s", c.engine.Name, err, container.LastLines(c.stderr.String())))
	}
	return s, nil
}

func (c *runningContainer) start(ctx context.Context, args []string) (calls net.Conn, err error) {
	c.client = c.engine.Command(ctx, args...)
	c.client.Stderr = &c.stderr
	input, inputErr := c.client.StdinPipe()
	output, outputErr := c.client.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	c.session, err = yamux.Client(pipes{output, input}, multiplexing())
	if err == nil {
		err = c.client.Start()
	}
	if err != nil {
		return nil, err
	}
	calls, err = c.session.Open()
	if err != nil {
		return nil, errors.Join(c.close(), fmt.Errorf("%s run: %s", c.engine.Name, container.LastLines(c.stderr.String())))
	}
	return calls, nil
}

// dial connects to an address inside. The supervisor answers with one byte if it could.
func (c *runningContainer) dial(network, address string) (net.Conn, error) {
	stream, err := c.session.Open()
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintln(stream, network, address)
	if err == nil {
		_, err = io.ReadFull(stream, make([]byte, 1))
	}
	if err != nil {
		_ = stream.Close()
		return nil, fmt.Errorf("nothing answers at %s in the container: %w", address, err)
	}
	return stream, nil
}

func (c *runningContainer) expose(port int) (string, error) {
	listener, err := net.Listen("tcp", loopback(0))
	if err != nil {
		return "", err
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.listeners = append(c.listeners, listener)
	go relayEach(listener, func(net.Conn) (net.Conn, error) { return c.dial("tcp", loopback(port)) })
	return listener.Addr().String(), nil
}

// copyProgram gives a program the path that it has on the host.
func (c *runningContainer) copyProgram(path string) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if slices.Contains(c.copied, path) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), copyTimeout)
	defer cancel()
	paths, err := withLibraries(ctx, path)
	if err != nil {
		return err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(c.copied, path) })
	err = sendArchive(ctx, c.engine, paths, "cp", "-", c.name+":/")
	if err == nil {
		c.copied = append(c.copied, paths...)
	}
	return err
}

func (c *runningContainer) close() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, listener := range c.listeners {
		_ = listener.Close()
	}
	overdue := time.AfterFunc(endTimeout, func() { _ = c.client.Process.Kill() })
	defer overdue.Stop()
	_ = c.session.Close()
	if c.client.Wait() == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), endTimeout)
	defer cancel()
	_, err := c.engine.Run(ctx, nil, "rm", "--force", c.name)
	if _, absent := c.engine.Run(ctx, nil, "container", "inspect", c.name); absent != nil {
		return nil
	}
	return err
}
