package postgresql

import (
	"crypto/tls"
	"errors"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// longestMessage is above the size of any manifest, and so of any query.
const longestMessage = 4 << 20

type server struct {
	host    standin.Host
	config  *tls.Config
	standby atomic.Bool
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	s := &server{host: host, config: host.TLS().Clone()}
	s.config.NextProtos = []string{"postgresql"}
	// With sslnegotiation=direct, a client starts TLS without asking.
	go standin.ServeEach(standin.PlainOrTLS(listener, s.config), s.serve)
	return s, nil
}

// Expect takes the role that a trigger insists on, since its client would leave a server in the other.
func (s *server) Expect(trigger standin.ResolvedTrigger) error {
	switch settingsOf(trigger.Parameters)["target_session_attrs"] {
	case "standby", "read-only":
		s.standby.Store(true)
	case "primary", "read-write":
		s.standby.Store(false)
	}
	return nil
}

func (s *server) serve(conn net.Conn) {
	backend, err := s.negotiate(conn)
	if err != nil {
		return
	}
	backend.SetMaxBodyLen(longestMessage)
	greet(backend)
	client := connection{server: s, backend: backend, statements: map[string]string{}, portals: map[string]portal{}}
	client.run()
}

// negotiate reads up to the start-up message, and switches to TLS if the client asks.
func (s *server) negotiate(conn net.Conn) (*pgproto3.Backend, error) {
	for {
		backend := pgproto3.NewBackend(conn, conn)
		message, err := backend.ReceiveStartupMessage()
		if err != nil {
			return nil, err
		}
		switch message.(type) {
		case *pgproto3.StartupMessage:
			return backend, nil
		case *pgproto3.SSLRequest:
			_, err = conn.Write([]byte("S"))
			conn = tls.Server(conn, s.config)
		case *pgproto3.GSSEncRequest:
			_, err = conn.Write([]byte("N"))
		default:
			err = errors.New("no query runs long enough to be cancelled")
		}
		if err != nil {
			return nil, err
		}
	}
}

// greet lets any user in, and reports the settings that clients check.
func greet(backend *pgproto3.Backend) {
	backend.Send(&pgproto3.AuthenticationOk{})
	backend.Send(&pgproto3.ParameterStatus{Name: "server_version", Value: "16.0"})
	backend.Send(&pgproto3.ParameterStatus{Name: "client_encoding", Value: "UTF8"})
	backend.Send(&pgproto3.ParameterStatus{Name: "standard_conforming_strings", Value: "on"})
	backend.Send(&pgproto3.BackendKeyData{ProcessID: 1, SecretKey: make([]byte, 4)})
	backend.Send(&pgproto3.ReadyForQuery{TxStatus: idle})
}
