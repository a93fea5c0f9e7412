package rabbitmq

import (
	"net"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// divertAMQP hands the connections that start as AMQP to serve, and returns a listener of the rest.
// A server starts before its triggers are known, so it cannot tell which protocol its port is for.
func divertAMQP(listener net.Listener, serve func(net.Conn)) net.Listener {
	rest := &httpListener{Listener: listener, conns: make(chan net.Conn), closed: make(chan struct{})}
	go func() {
		defer close(rest.closed)
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go rest.route(conn, serve)
		}
	}()
	return rest
}

type httpListener struct {
	net.Listener
	conns  chan net.Conn
	closed chan struct{}
}

func (l *httpListener) route(raw net.Conn, serveAMQP func(net.Conn)) {
	conn, isAMQP := standin.StartsWith(raw, "AMQP")
	if isAMQP {
		serveAMQP(conn)
		return
	}
	select {
	case l.conns <- conn:
	case <-l.closed:
		_ = conn.Close()
	}
}

func (l *httpListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}
