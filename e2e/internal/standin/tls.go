package standin

import (
	"bufio"
	"crypto/tls"
	"net"
	"sync"
)

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

// PlainOrTLS accepts both kinds of connection on one port, for a protocol whose client speaks first.
// Nothing in a manifest says which of them the real server takes.
func PlainOrTLS(listener net.Listener, config *tls.Config) net.Listener {
	return eitherListener{listener, config}
}

type eitherListener struct {
	net.Listener
	config *tls.Config
}

func (l eitherListener) Accept() (net.Conn, error) {
	raw, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &eitherConn{Conn: raw, chosen: sync.OnceValue(func() net.Conn {
		plain := bufferedConn{raw, bufio.NewReader(raw)}
		if first, err := plain.reader.Peek(1); err == nil && first[0] == tlsHandshake {
			return tls.Server(plain, l.config)
		}
		return plain
	})}, nil
}

// eitherConn chooses at its first read, so that a silent client cannot hold up Accept.
type eitherConn struct {
	net.Conn
	chosen func() net.Conn
}

func (c *eitherConn) Read(buffer []byte) (int, error)  { return c.chosen().Read(buffer) }
func (c *eitherConn) Write(buffer []byte) (int, error) { return c.chosen().Write(buffer) }

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }
