package redis

import (
	"strings"

	"github.com/tidwall/redcon"
)

// read records a request for one measure of a target, and returns the load.
func (s *server) read(measure string, asked target) int {
	s.host.Record(asked.subject(), measure+" of "+asked.String())
	return s.host.Load(asked.subject())
}

// writePending answers XPENDING with a count, the first and last entry, and no consumers.
func (s *server) writePending(conn redcon.Conn, group target) {
	pending := redcon.SimpleInt(s.read("pending entries", group))
	// An entry is pending only once a consumer has read it.
	if !s.host.Consumers(group.subject()).AreRunning() {
		pending = 0
	}
	conn.WriteAny([]any{pending, "0-1", "0-1", []any{}})
}

// writeGroups answers XINFO GROUPS. For a group that is not listed, KEDA takes the stream's length.
func (s *server) writeGroups(conn redcon.Conn, asked target) {
	groups := s.groupsReadByLag(asked)
	conn.WriteArray(len(groups))
	for _, group := range groups {
		conn.WriteAny([]any{
			"name", group.group,
			"consumers", redcon.SimpleInt(0),
			"pending", redcon.SimpleInt(0),
			"last-delivered-id", "0-0",
			"entries-read", redcon.SimpleInt(0),
			"lag", redcon.SimpleInt(s.read("lag", group)),
		})
	}
}

// groupsReadByLag leaves the stream's other groups out, or their triggers would seem to have asked for lag.
func (s *server) groupsReadByLag(asked target) []target {
	s.lock.Lock()
	defer s.lock.Unlock()
	var found []target
	for group, byLag := range s.groups {
		sameKey := strings.TrimSpace(group.key) == strings.TrimSpace(asked.key)
		if byLag && sameKey && group.database == asked.database {
			found = append(found, group)
		}
	}
	return found
}
