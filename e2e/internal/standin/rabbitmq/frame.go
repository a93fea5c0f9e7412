package rabbitmq

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

const (
	methodFrame    = 1
	heartbeatFrame = 8
	frameEnd       = 0xCE
	// maxFrame is RabbitMQ's default.
	maxFrame = 128 << 10
)

var errMalformed = errors.New("malformed AMQP frame")

// frame is AMQP's unit on the wire.
type frame struct {
	kind    byte
	channel uint16
	payload []byte
}

func readFrame(reader io.Reader) (frame, error) {
	var header struct {
		Kind    byte
		Channel uint16
		Size    uint32
	}
	err := binary.Read(reader, binary.BigEndian, &header)
	if err != nil {
		return frame{}, err
	}
	if header.Size > maxFrame {
		return frame{}, errMalformed
	}
	rest := make([]byte, header.Size+1)
	_, err = io.ReadFull(reader, rest)
	return frame{header.Kind, header.Channel, rest[:header.Size]}, err
}

func (f frame) write(writer io.Writer) error {
	_, err := writer.Write(slices.Concat([]byte{f.kind}, short(f.channel), long(uint32(len(f.payload))), f.payload, []byte{frameEnd}))
	return err
}

// These encode the types of AMQP that have their names.

func short(value uint16) []byte      { return binary.BigEndian.AppendUint16(nil, value) }
func long(value uint32) []byte       { return binary.BigEndian.AppendUint32(nil, value) }
func shortString(text string) []byte { return append([]byte{byte(len(text))}, text...) }
func longString(text string) []byte  { return append(long(uint32(len(text))), text...) }

func shortStringAt(data []byte, offset int) (string, error) {
	if offset >= len(data) || offset+int(data[offset]) >= len(data) {
		return "", errMalformed
	}
	return string(data[offset+1:][:data[offset]]), nil
}
