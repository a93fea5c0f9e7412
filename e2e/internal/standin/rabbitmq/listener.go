package rabbitmq

import (
	"bufio"
	"net"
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
			go rest.sort(conn, serve)
		}
	}()
	return rest
}

type httpListener struct {
	net.Listener
	conns  chan net.Conn
	closed chan struct{}
}

func (l *httpListener) sort(raw net.Conn, serveAMQP func(net.Conn)) {
	conn := peekedConn{raw, bufio.NewReader(raw)}
	start, _ := conn.reader.Peek(len("AMQP"))
	if string(start) == "AMQP" {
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

type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }
