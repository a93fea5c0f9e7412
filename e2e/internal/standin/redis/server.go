package redis

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/redcon"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// serverInfo names Redis 7, because KEDA asks no older one for lag.
const serverInfo = "# Server\r\nredis_version:7.2.0\r\n"

type server struct {
	host    standin.Host
	address netip.AddrPort

	lock sync.Mutex
	// groups holds the expected consumer groups, each with whether a trigger scales on its lag.
	groups map[target]bool
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	address, err := netip.ParseAddrPort(listener.Addr().String())
	if err != nil {
		return nil, fmt.Errorf("finding the address of the Redis stand-in: %w", err)
	}
	s := &server{host: host, address: address, groups: map[target]bool{}}
	either := standin.PlainOrTLS(listener, host.TLS())
	go func() { _ = redcon.Serve(either, s.handle, nil, nil) }()
	return s, nil
}

// Expect notes a consumer group: a request for lag names only the stream, and the answer lists its groups.
func (s *server) Expect(trigger standin.ResolvedTrigger) error {
	wanted, known := targetOf(trigger)
	if !known || wanted.group == "" {
		return nil
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.groups[wanted] = s.groups[wanted] || scalesOnLag(trigger)
	return nil
}

func (s *server) handle(conn redcon.Conn, command redcon.Command) {
	words := make([]string, len(command.Args))
	for index, word := range command.Args {
		words[index] = string(word)
	}
	// is tells whether the command starts with a name, and has at least so many words after it.
	is := func(name string, arguments int) bool {
		length := len(strings.Fields(name))
		return len(words) >= length+arguments && strings.EqualFold(strings.Join(words[:length], " "), name)
	}
	// A new connection has no context, and is on database 0.
	database, _ := conn.Context().(int)
	switch {
	case is("ping", 0):
		conn.WriteString("PONG")
	case is("auth", 1), is("client", 1), is("readonly", 0):
		conn.WriteString("OK")
	case is("select", 1):
		selectDatabase(conn, words[1])
	case is("info", 0):
		conn.WriteBulkString(serverInfo)
	case is("eval", 3):
		// KEDA's only script picks the command that counts its one key.
		conn.WriteInt(s.read("length", target{kind: list, key: words[3], database: database}))
	case is("xlen", 1):
		conn.WriteInt(s.read("length", target{kind: stream, key: words[1], database: database}))
	case is("xpending", 2):
		s.writePending(conn, target{kind: stream, key: words[1], group: words[2], database: database})
	case is("xinfo groups", 1):
		s.writeGroups(conn, target{kind: stream, key: words[2], database: database})
	case is("cluster slots", 0):
		s.writeSlots(conn)
	case is("command", 0):
		writeCommands(conn)
	case is("sentinel get-master-addr-by-name", 1):
		s.writeMaster(conn)
	case is("sentinel sentinels", 1), is("sentinel replicas", 1), is("sentinel slaves", 1):
		conn.WriteArray(0)
	case is("subscribe", 1):
		writeSubscribed(conn, words[1:])
	default:
		// This answer to HELLO makes a client go on in RESP2.
		conn.WriteError("ERR unknown command")
	}
}

func selectDatabase(conn redcon.Conn, index string) {
	database, err := strconv.Atoi(index)
	if err != nil {
		conn.WriteError("ERR value is not an integer or out of range")
		return
	}
	conn.SetContext(database)
	conn.WriteString("OK")
}
