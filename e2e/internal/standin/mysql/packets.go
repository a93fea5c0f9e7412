package mysql

import (
	"encoding/binary"
	"strconv"
)

// The capabilities that the server offers. Without the one for compression, no client compresses.
const (
	longPassword     = 1 << 0
	connectWithDB    = 1 << 3
	protocol41       = 1 << 9
	ssl              = 1 << 11
	secureConnection = 1 << 15
	pluginAuth       = 1 << 19
	capabilities     = longPassword | connectWithDB | protocol41 | ssl | secureConnection | pluginAuth
)

const (
	protocolVersion = 10
	utf8Charset     = 45
	binaryCharset   = 63
	autocommit      = 2
	bigintType      = 8
	// challenge need not be random, because no password is checked.
	challenge = "01234567890123456789"
)

func (p packet) byte(value byte) packet     { return append(p, value) }
func (p packet) uint16(value uint16) packet { return binary.LittleEndian.AppendUint16(p, value) }
func (p packet) uint32(value uint32) packet { return binary.LittleEndian.AppendUint32(p, value) }
func (p packet) zeros(count int) packet     { return append(p, make([]byte, count)...) }
func (p packet) text(value string) packet   { return append(p, value...) }

// terminated adds a text that ends with a zero.
func (p packet) terminated(value string) packet { return p.text(value).zeros(1) }

// counted adds a text of at most 250 bytes after its length.
func (p packet) counted(value string) packet { return p.byte(byte(len(value))).text(value) }

// greeting names the one way to log in that no option of the driver turns off.
func greeting() packet {
	return packet{protocolVersion}.
		terminated("8.0.0").
		uint32(1). // The connection's number.
		terminated(challenge[:8]).
		uint16(capabilities & 0xffff).
		byte(utf8Charset).
		uint16(autocommit).
		uint16(capabilities >> 16).
		byte(byte(len(challenge) + 1)).
		zeros(10).
		terminated(challenge[8:]).
		terminated("caching_sha2_password")
}

// asksForTLS reads the capabilities with which a client's first packet starts.
func asksForTLS(response packet) bool {
	return len(response) >= 2 && binary.LittleEndian.Uint16(response)&ssl != 0
}

func success() packet {
	return packet{0x00}.
		zeros(2). // No rows changed, none inserted.
		uint16(autocommit).
		uint16(0) // No warnings.
}

func unknownCommand() packet {
	return packet{0xff}.uint16(1047).text("#08S01").text("Unknown command")
}

// oneNumber is a result with one column and one row.
func oneNumber(value int) []packet {
	columnCount := packet{1}
	column := packet{}.
		counted("def").
		zeros(3). // No schema, table or original table.
		counted("load").
		zeros(1). // No original name.
		byte(12). // The length of the rest.
		uint16(binaryCharset).
		uint32(21). // The column's width.
		byte(bigintType).
		zeros(5) // No flags, no decimals, and padding.
	end := packet{0xfe}.uint16(0).uint16(autocommit)
	row := packet{}.counted(strconv.Itoa(value))
	return []packet{columnCount, column, end, row, end}
}
