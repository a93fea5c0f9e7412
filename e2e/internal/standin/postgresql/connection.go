package postgresql

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

const (
	// idle says that no transaction is open.
	idle = 'I'
	// bigintType is that of count(*). Old releases can read only a whole number.
	bigintType = 20
	textType   = 25
	// These are the kinds of object that a client can ask to have described.
	statementObject = 'S'
	portalObject    = 'P'
)

// connection answers one client, in the simple protocol and the extended one.
type connection struct {
	server     *server
	backend    *pgproto3.Backend
	statements map[string]string
	portals    map[string]portal
}

// portal is a query that is ready to run, with the format in which the client wants its column.
type portal struct {
	query  string
	format int16
}

func (c *connection) run() {
	for {
		err := c.backend.Flush()
		if err != nil {
			return
		}
		message, err := c.backend.Receive()
		if err != nil || !c.answer(message) {
			return
		}
	}
}

// answer returns false when the connection is to end.
func (c *connection) answer(message pgproto3.FrontendMessage) bool {
	switch message := message.(type) {
	case *pgproto3.Query:
		simple := portal{query: standin.OneLine(message.String)}
		if !isPing(simple.query) {
			c.describe(simple)
		}
		c.execute(simple)
		c.backend.Send(&pgproto3.ReadyForQuery{TxStatus: idle})
	case *pgproto3.Parse:
		c.statements[message.Name] = standin.OneLine(message.Query)
		c.backend.Send(&pgproto3.ParseComplete{})
	case *pgproto3.Bind:
		bound := portal{query: c.statements[message.PreparedStatement]}
		if len(message.ResultFormatCodes) > 0 {
			bound.format = message.ResultFormatCodes[0]
		}
		c.portals[message.DestinationPortal] = bound
		c.backend.Send(&pgproto3.BindComplete{})
	case *pgproto3.Describe:
		switch message.ObjectType {
		case statementObject:
			c.backend.Send(&pgproto3.ParameterDescription{})
			c.describe(portal{query: c.statements[message.Name]})
		case portalObject:
			c.describe(c.portals[message.Name])
		}
	case *pgproto3.Execute:
		c.execute(c.portals[message.Portal])
	case *pgproto3.Close:
		c.backend.Send(&pgproto3.CloseComplete{})
	case *pgproto3.Sync:
		c.backend.Send(&pgproto3.ReadyForQuery{TxStatus: idle})
	case *pgproto3.Flush:
		// Every answer is flushed.
	default:
		return false
	}
	return true
}

func (c *connection) describe(p portal) {
	if isPing(p.query) {
		c.backend.Send(&pgproto3.NoData{})
		return
	}
	column := pgproto3.FieldDescription{Name: []byte("load"), DataTypeOID: bigintType, DataTypeSize: 8, TypeModifier: -1, Format: p.format}
	_, aboutRole := c.role(p.query)
	if aboutRole {
		column.DataTypeOID = textType
		column.DataTypeSize = -1
	}
	c.backend.Send(&pgproto3.RowDescription{Fields: []pgproto3.FieldDescription{column}})
}

func (c *connection) execute(p portal) {
	if isPing(p.query) {
		c.backend.Send(&pgproto3.EmptyQueryResponse{})
		return
	}
	c.backend.Send(&pgproto3.DataRow{Values: [][]byte{c.value(p)}})
	c.backend.Send(&pgproto3.CommandComplete{CommandTag: []byte("SELECT 1")})
}

func (c *connection) value(p portal) []byte {
	role, aboutRole := c.role(p.query)
	if aboutRole {
		return []byte(role)
	}
	c.server.host.Record(p.query, p.query)
	load := c.server.host.Load(p.query)
	if p.format == pgproto3.BinaryFormat {
		return binary.BigEndian.AppendUint64(nil, uint64(load))
	}
	return []byte(strconv.Itoa(load))
}

// role answers the queries by which pgx checks target_session_attrs.
func (c *connection) role(query string) (string, bool) {
	standby := c.server.standby.Load()
	switch {
	case query == "show transaction_read_only" && standby:
		return "on", true
	case query == "show transaction_read_only":
		return "off", true
	case query == "select pg_is_in_recovery()" && standby:
		return "t", true
	case query == "select pg_is_in_recovery()":
		return "f", true
	}
	return "", false
}

// isPing knows the empty queries with which lib/pq and pgx test a connection.
func isPing(query string) bool {
	return strings.Trim(query, "; ") == "" || query == "-- ping"
}
