package rabbitmq

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"net"
	"slices"
)

// A method is its class and its number in that class, as on the wire.
const (
	connectionStart   = 10<<16 | 10
	connectionStartOK = 10<<16 | 11
	connectionTune    = 10<<16 | 30
	connectionTuneOK  = 10<<16 | 31
	connectionOpen    = 10<<16 | 40
	connectionOpenOK  = 10<<16 | 41
	connectionClose   = 10<<16 | 50
	connectionCloseOK = 10<<16 | 51
	channelOpen       = 20<<16 | 10
	channelOpenOK     = 20<<16 | 11
	channelClose      = 20<<16 | 40
	channelCloseOK    = 20<<16 | 41
	queueDeclare      = 50<<16 | 10
	queueDeclareOK    = 50<<16 | 11
)

const (
	protocolHeader = "AMQP\x00\x00\x09\x01"
	maxChannels    = 2047
	// heartbeatSeconds is RabbitMQ's default. Clients ask for less.
	heartbeatSeconds = 60
)

type amqpConnection struct {
	*server
	conn  net.Conn
	vhost string
}

// serveAMQP hangs up at anything that KEDA does not send.
func (s *server) serveAMQP(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	_, err := io.ReadFull(conn, make([]byte, len(protocolHeader)))
	if err != nil {
		return
	}
	c := amqpConnection{server: s, conn: conn}
	version := []byte{0, 9}
	noProperties := long(0)
	err = c.send(0, connectionStart, version, noProperties, longString("PLAIN AMQPLAIN EXTERNAL"), longString("en_US"))
	for err == nil {
		err = c.answerNext()
	}
}

func (c *amqpConnection) answerNext() error {
	request, err := readFrame(c.conn)
	if err != nil {
		return err
	}
	// An idle client sends these as often as it wants them, so an echo needs no timer.
	if request.kind == heartbeatFrame {
		return request.write(c.conn)
	}
	if request.kind != methodFrame || len(request.payload) < 4 {
		return errMalformed
	}
	method := binary.BigEndian.Uint32(request.payload)
	arguments := request.payload[4:]
	switch method {
	case connectionStartOK:
		return c.send(0, connectionTune, short(maxChannels), long(maxFrame), short(heartbeatSeconds))
	case connectionTuneOK:
		return nil
	case connectionOpen:
		return c.open(arguments)
	case channelOpen:
		return c.send(request.channel, channelOpenOK, longString(""))
	case queueDeclare:
		return c.declare(request.channel, arguments)
	case channelClose:
		return c.send(request.channel, channelCloseOK)
	case connectionClose:
		return c.send(0, connectionCloseOK)
	default:
		return fmt.Errorf("unsupported AMQP method %#x", method)
	}
}

func (c *amqpConnection) open(arguments []byte) error {
	vhost, err := shortStringAt(arguments, 0)
	if err != nil {
		return err
	}
	c.vhost = vhost
	return c.send(0, connectionOpenOK, shortString(""))
}

func (c *amqpConnection) declare(channel uint16, arguments []byte) error {
	// The name follows two reserved bytes.
	name, err := shortStringAt(arguments, 2)
	if err != nil {
		return err
	}
	_, subject := c.record(queue{byAMQP, c.vhost, name}, fmt.Sprintf("queue.declare vhost=%s queue=%s", c.vhost, name))
	messages := long(uint32(min(int64(c.host.Load(subject)), math.MaxUint32)))
	noConsumers := long(0)
	return c.send(channel, queueDeclareOK, shortString(name), messages, noConsumers)
}

func (c *amqpConnection) send(channel uint16, method uint32, arguments ...[]byte) error {
	return frame{methodFrame, channel, append(long(method), slices.Concat(arguments...)...)}.write(c.conn)
}
