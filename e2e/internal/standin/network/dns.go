package network

import (
	"net"
	"net/netip"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// serveDNS answers on a connection until it is closed. A name that resolve does not know does not exist.
func serveDNS(connection net.PacketConn, resolve func(name string) (netip.Addr, bool)) {
	buffer := make([]byte, 1500)
	for {
		length, client, err := connection.ReadFrom(buffer)
		if err != nil {
			return
		}
		var query dnsmessage.Message
		if query.Unpack(buffer[:length]) != nil || len(query.Questions) != 1 {
			continue
		}
		if answer, err := answerTo(query, resolve).Pack(); err == nil {
			_, _ = connection.WriteTo(answer, client) // The client asks again.
		}
	}
}

func answerTo(query dnsmessage.Message, resolve func(name string) (netip.Addr, bool)) *dnsmessage.Message {
	question := query.Questions[0]
	answer := &dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true, RecursionAvailable: true}, Questions: query.Questions}
	address, known := resolve(canonical(question.Name.String()))
	switch {
	case !known:
		answer.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeA:
		answer.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET},
			Body:   &dnsmessage.AResource{A: address.As4()},
		}}
	}
	return answer
}

func canonical(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }
