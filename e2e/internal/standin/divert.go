package standin

import "net"

// Divert splits a listener by how its connections start. A server starts before its triggers are
// known, so it cannot tell which of two protocols its port is for.
func Divert(listener net.Listener, prefix string) (withPrefix, others net.Listener) {
	closed := make(chan struct{})
	diverted := &branch{Listener: listener, conns: make(chan net.Conn), closed: closed}
	rest := &branch{Listener: listener, conns: make(chan net.Conn), closed: closed}
	go func() {
		defer close(closed)
		for {
			raw, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				if conn, hasPrefix := StartsWith(raw, prefix); hasPrefix {
					diverted.offer(conn)
				} else {
					rest.offer(conn)
				}
			}()
		}
	}()
	return diverted, rest
}

// branch is one of the listeners that Divert returns.
type branch struct {
	net.Listener
	conns  chan net.Conn
	closed chan struct{}
}

func (b *branch) offer(conn net.Conn) {
	select {
	case b.conns <- conn:
	case <-b.closed:
		_ = conn.Close()
	}
}

func (b *branch) Accept() (net.Conn, error) {
	select {
	case conn := <-b.conns:
		return conn, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}
