package kafka

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// maxFrame is the default of a broker's socket.request.max.bytes.
const maxFrame = 100 << 20

var errHeader = errors.New("malformed request header")

// connection is the state of one client, which seldom needs to log in.
type connection struct {
	*broker
	login mechanism
	// bareTokens says that SASL tokens come next with no request around them, as after a handshake of version 0.
	bareTokens bool
}

// serve hangs up at a request that it does not understand, as a broker does.
func (b *broker) serve(conn net.Conn) {
	c := connection{broker: b}
	for {
		frame, err := readFrame(conn)
		if err != nil {
			return
		}
		reply, err := c.reply(frame)
		if err != nil {
			return
		}
		err = writeFrame(conn, reply)
		if err != nil {
			return
		}
	}
}

func (c *connection) reply(frame []byte) ([]byte, error) {
	if c.bareTokens {
		token, done, err := c.login.step(frame)
		c.bareTokens = !done
		return token, err
	}
	request, correlation, err := decode(frame)
	if err != nil {
		return nil, err
	}
	response, err := c.answer(request)
	if err != nil {
		return nil, err
	}
	reply := binary.BigEndian.AppendUint32(nil, correlation)
	// The header of ApiVersions never has tags, so that any client can read it.
	if response.IsFlexible() && response.Key() != kmsg.ApiVersions.Int16() {
		reply = append(reply, 0)
	}
	return response.AppendTo(reply), nil
}

func (c *connection) answer(request kmsg.Request) (kmsg.Response, error) {
	switch request := request.(type) {
	case *kmsg.ApiVersionsRequest:
		return apiVersions(request), nil
	case *kmsg.SASLHandshakeRequest:
		return c.handshake(request), nil
	case *kmsg.SASLAuthenticateRequest:
		return c.authenticate(request)
	case *kmsg.MetadataRequest:
		if c.login == nil && c.needsLogin.Load() {
			return nil, errors.New("a request came before the login")
		}
		return c.metadata(request), nil
	case *kmsg.FindCoordinatorRequest:
		return c.findCoordinator(request), nil
	case *kmsg.DescribeGroupsRequest:
		return describeGroups(request), nil
	case *kmsg.ListOffsetsRequest:
		return listOffsets(request), nil
	case *kmsg.OffsetFetchRequest:
		return c.offsetFetch(request), nil
	default:
		return nil, fmt.Errorf("unsupported request %s", kmsg.NameForKey(request.Key()))
	}
}

func decode(frame []byte) (request kmsg.Request, correlation uint32, err error) {
	var header struct {
		Key, Version   int16
		Correlation    uint32
		ClientIDLength int16
	}
	size, err := binary.Decode(frame, binary.BigEndian, &header)
	if err != nil {
		return nil, 0, err
	}
	size += max(0, int(header.ClientIDLength))
	request = kmsg.RequestForKey(header.Key)
	if request == nil || header.Version < 0 || size > len(frame) {
		return nil, 0, errHeader
	}
	request.SetVersion(header.Version)
	body := frame[size:]
	if request.IsFlexible() {
		// This byte counts the header's tags, of which Kafka defines none.
		if len(body) == 0 || body[0] != 0 {
			return nil, 0, errHeader
		}
		body = body[1:]
	}
	return request, header.Correlation, request.ReadFrom(body)
}

func readFrame(reader io.Reader) ([]byte, error) {
	var size uint32
	err := binary.Read(reader, binary.BigEndian, &size)
	if err != nil {
		return nil, err
	}
	if size > maxFrame {
		return nil, fmt.Errorf("a frame of %d bytes is too large", size)
	}
	frame := make([]byte, size)
	_, err = io.ReadFull(reader, frame)
	return frame, err
}

func writeFrame(writer io.Writer, frame []byte) error {
	size := binary.BigEndian.AppendUint32(nil, uint32(len(frame)))
	_, err := writer.Write(append(size, frame...))
	return err
}
