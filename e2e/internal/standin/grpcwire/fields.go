package grpcwire

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
)

var errMalformed = status.Error(codes.Internal, "the stand-in does not understand this request")

// AppendNumber adds a field that is an integer or a switch.
func AppendNumber(message []byte, field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), value)
}

// AppendBytes adds a field that is a string or a nested message.
func AppendBytes(message []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}

// Fields holds a message's strings and nested messages, by number.
type Fields map[protowire.Number][][]byte

// Last returns the value that counts of a field that is not repeated.
func (f Fields) Last(number protowire.Number) []byte {
	values := f[number]
	if len(values) == 0 {
		return nil
	}
	return values[len(values)-1]
}

// Decode passes over the fields that are numbers.
func Decode(message []byte) (Fields, error) {
	found := Fields{}
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil, errMalformed
		}
		if kind == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(message)
			value, _ := protowire.ConsumeBytes(message[tagSize:])
			found[number] = append(found[number], value)
		}
		message = message[size:]
	}
	return found, nil
}
