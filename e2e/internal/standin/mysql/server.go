package mysql

import (
	"crypto/tls"
	"net"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// The first byte of a client's packet is its command.
const (
	commandQuit  = 0x01
	commandQuery = 0x03
	commandPing  = 0x0e
)

type server struct {
	host standin.Host
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	s := server{host}
	go standin.ServeEach(listener, s.serve)
	return s, nil
}

// Expect has nothing to prepare: all queries get the same answer.
func (server) Expect(standin.ResolvedTrigger) error { return nil }

func (s server) serve(conn net.Conn) {
	client := &wire{conn: conn}
	err := s.logIn(client)
	if err != nil {
		return
	}
	for {
		request, err := client.read()
		if err != nil || len(request) == 0 || request[0] == commandQuit {
			return
		}
		err = client.write(s.answer(request)...)
		if err != nil {
			return
		}
	}
}

// logIn lets any user in, over TLS if the client asks.
func (s server) logIn(client *wire) error {
	err := client.write(greeting())
	if err != nil {
		return err
	}
	response, err := client.read()
	if err != nil {
		return err
	}
	if asksForTLS(response) {
		client.conn = tls.Server(client.conn, s.host.TLS())
		_, err = client.read()
		if err != nil {
			return err
		}
	}
	return client.write(success())
}

func (s server) answer(request []byte) []packet {
	switch request[0] {
	case commandPing:
		return []packet{success()}
	case commandQuery:
		return s.result(standin.OneLine(string(request[1:])))
	default:
		return []packet{unknownCommand()}
	}
}

// result tells a trigger's query from those that the driver sends for the options of a connection string.
func (s server) result(query string) []packet {
	switch {
	case strings.HasPrefix(query, "SET ") && !strings.Contains(query, ";"):
		return []packet{success()}
	case query == "SELECT @@max_allowed_packet":
		return oneNumber(longestPacket)
	default:
		s.host.Record(query, query)
		return oneNumber(s.host.Load(query))
	}
}
