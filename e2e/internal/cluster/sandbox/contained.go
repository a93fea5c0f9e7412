package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/rpc"
	"os"
	"time"

	"github.com/hashicorp/yamux"
)

// inContainer is the value of supervisorVariable for a supervisor that is a container's first process.
const inContainer = "container"

// pipes is a connection made of an input and an output.
type pipes struct {
	io.Reader
	io.WriteCloser
}

// multiplexing waits without limit: a busy or sleeping machine is no broken connection.
func multiplexing() *yamux.Config {
	config := yamux.DefaultConfig()
	config.EnableKeepAlive = false
	config.LogOutput = io.Discard
	config.ConnectionWriteTimeout = 24 * time.Hour
	config.StreamOpenTimeout = 0
	return config
}

// superviseContainer returns when the parent has gone. The children end with the container.
func superviseContainer(parent io.ReadWriteCloser) error {
	session, err := yamux.Server(parent, multiplexing())
	if err != nil {
		return err
	}
	calls, err := session.Accept()
	if err != nil {
		return err
	}
	server := rpc.NewServer()
	err = errors.Join(server.RegisterName("Supervisor", newSupervisor(containerDir)), server.RegisterName("Files", files{}))
	if err != nil {
		return err
	}
	go server.ServeConn(calls)
	relayEach(session, dialAsAsked)
	return nil
}

// dialAsAsked is the other end of runningContainer.dial.
func dialAsAsked(stream net.Conn) (net.Conn, error) {
	var network, address string
	if _, err := fmt.Fscanln(bufio.NewReader(stream), &network, &address); err != nil {
		return nil, err
	}
	inside, err := net.Dial(network, address)
	if err == nil {
		_, _ = stream.Write([]byte{1}) // If that fails, so does the relay.
	}
	return inside, err
}

// PrepareContainer replaces the engine's files for DNS, so that names resolve as in a sandbox on the host.
func (s *supervisor) PrepareContainer(isolated bool, _ *struct{}) error {
	s.fixedPorts = true
	if err := os.MkdirAll(s.dir, 0o700); err != nil || !isolated {
		return err
	}
	return errors.Join(os.WriteFile("/etc/hosts", []byte(hostsFile), 0o644), os.WriteFile("/etc/resolv.conf", nil, 0o644))
}
