package sandbox

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"time"
)

// firstPort starts the fixed ports of an isolated sandbox. They lie below the kernel's range
// for outgoing connections, and keep messages that quote an address the same in every run.
const firstPort = 20001

const hostsFile = "127.0.0.1 localhost\n"

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

func (s *supervisor) Port(_ int, port *int) error {
	s.control.Lock()
	defer s.control.Unlock()
	if s.fixedPorts {
		*port = firstPort + len(s.ports)
	}
	for *port == 0 || slices.Contains(s.ports, *port) {
		listener, err := net.Listen("tcp", loopback(0))
		if err != nil {
			return err
		}
		*port = listener.Addr().(*net.TCPAddr).Port
		_ = listener.Close()
	}
	s.ports = append(s.ports, *port)
	return nil
}

func (s *supervisor) Listening(port int, listening *bool) error {
	connection, err := net.Dial("tcp", loopback(port))
	if err == nil {
		*listening = true
		_ = connection.Close()
	}
	return nil
}

func (s *supervisor) ServeFiles(dir string, port *int) error {
	if err := s.Port(0, port); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", loopback(*port))
	if err != nil {
		return err
	}
	server := http.Server{Handler: http.FileServer(http.Dir(dir)), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return nil
}

// Forwarding asks for one of the listeners on the host's loopback, by its index, to lead to a port inside.
type Forwarding struct{ Listener, Port int }

func (s *supervisor) Expose(forwarding Forwarding, _ *struct{}) error {
	listener, err := net.FileListener(os.NewFile(uintptr(connectionFile+1+forwarding.Listener), "listener"))
	if err != nil {
		return err
	}
	go relayEach(listener, func(net.Conn) (net.Conn, error) { return net.Dial("tcp", loopback(forwarding.Port)) })
	return nil
}

// relayEach joins each connection to the one that dial makes for it, until the listener closes.
func relayEach(listener net.Listener, dial func(outside net.Conn) (net.Conn, error)) {
	for {
		outside, err := listener.Accept()
		if err != nil {
			return
		}
		go relay(outside, dial)
	}
}

func relay(outside net.Conn, dial func(net.Conn) (net.Conn, error)) {
	defer outside.Close()
	inside, err := dial(outside)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(inside, outside)
		_ = inside.Close()
	}()
	_, _ = io.Copy(outside, inside)
}
