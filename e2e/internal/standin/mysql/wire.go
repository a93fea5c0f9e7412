package mysql

import (
	"encoding/binary"
	"io"
	"net"
)

// longestPacket is what three bytes of length can say. No manifest holds a query that needs two packets.
const longestPacket = 1<<24 - 1

// packet is a message without its header.
type packet []byte

// wire frames packets. A header has three bytes of length, and a number that follows on the other side's last.
type wire struct {
	conn     net.Conn
	sequence byte
}

func (w *wire) read() (packet, error) {
	var header [4]byte
	_, err := io.ReadFull(w.conn, header[:])
	if err != nil {
		return nil, err
	}
	w.sequence = header[3] + 1
	body := make(packet, binary.LittleEndian.Uint32(header[:])&longestPacket)
	_, err = io.ReadFull(w.conn, body)
	return body, err
}

func (w *wire) write(packets ...packet) error {
	var framed []byte
	for _, body := range packets {
		framed = binary.LittleEndian.AppendUint32(framed, uint32(len(body))|uint32(w.sequence)<<24)
		framed = append(framed, body...)
		w.sequence++
	}
	_, err := w.conn.Write(framed)
	return err
}
