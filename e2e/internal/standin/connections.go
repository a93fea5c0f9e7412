package standin

import (
	"bufio"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
)

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = "\x16"

// ServeEach passes each connection to serve, in a goroutine of its own, and closes it afterwards.
// It returns when the listener is closed.
func ServeEach(listener net.Listener, serve func(net.Conn)) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { _ = conn.Close() }()
			serve(conn)
		}()
	}
}

// ServeHTTP answers requests until the listener is closed, and then ends the open connections.
func ServeHTTP(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}
	_ = server.Serve(listener)
	_ = server.Close()
}

// StartsWith waits for a client's first bytes, and reports whether they are the prefix. Use the
// connection that it returns from then on: it still has those bytes to read.
func StartsWith(conn net.Conn, prefix string) (net.Conn, bool) {
	reader := bufio.NewReader(conn)
	// After an error there are too few bytes, and the next read fails as well.
	start, _ := reader.Peek(len(prefix))
	return bufferedConn{conn, reader}, string(start) == prefix
}

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }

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
		conn, isTLS := StartsWith(raw, tlsHandshake)
		if isTLS {
			return tls.Server(conn, l.config)
		}
		return conn
	})}, nil
}

// eitherConn chooses at its first use, so that a silent client cannot hold up Accept.
type eitherConn struct {
	net.Conn
	chosen func() net.Conn
}

func (c *eitherConn) Read(buffer []byte) (int, error)  { return c.chosen().Read(buffer) }
func (c *eitherConn) Write(buffer []byte) (int, error) { return c.chosen().Write(buffer) }
