package redis

import (
	"strconv"

	"github.com/tidwall/redcon"
)

const lastSlot = 16383

// writeSlots answers CLUSTER SLOTS: this node holds them all.
func (s *server) writeSlots(conn redcon.Conn) {
	node := []any{s.address.Addr().String(), redcon.SimpleInt(s.address.Port()), "stand-in"}
	slots := []any{redcon.SimpleInt(0), redcon.SimpleInt(lastSlot), node}
	conn.WriteAny([]any{slots})
}

// writeCommands answers COMMAND. A cluster client routes by it, and logs each use of a command that it lacks.
func writeCommands(conn redcon.Conn) {
	commands := []struct {
		name     string
		arity    redcon.SimpleInt
		firstKey redcon.SimpleInt
	}{
		{"ping", -1, 0},
		{"info", -1, 0},
		{"eval", -3, 0},
		{"xlen", 2, 1},
		{"xpending", -3, 1},
		{"xinfo", -2, 2},
	}
	conn.WriteArray(len(commands))
	for _, command := range commands {
		flags := []string{}
		lastKey := command.firstKey
		keyStep := min(command.firstKey, 1)
		conn.WriteAny([]any{command.name, command.arity, flags, command.firstKey, lastKey, keyStep})
	}
}

// writeMaster answers as a sentinel: whatever the master's name, it is this server.
func (s *server) writeMaster(conn redcon.Conn) {
	conn.WriteAny([]string{s.address.Addr().String(), strconv.Itoa(int(s.address.Port()))})
}

// writeSubscribed confirms the channels on which a sentinel's client waits for a failover. None comes.
func writeSubscribed(conn redcon.Conn, channels []string) {
	for index, channel := range channels {
		conn.WriteAny([]any{"subscribe", channel, redcon.SimpleInt(index + 1)})
	}
}
