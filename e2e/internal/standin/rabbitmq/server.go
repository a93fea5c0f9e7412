package rabbitmq

import (
	"errors"
	"net"
	"strings"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

type server struct {
	host standin.Host

	lock     sync.Mutex
	expected map[queue]rates
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	s := &server{host: host, expected: map[queue]rates{}}
	amqp, management := standin.Divert(standin.PlainOrTLS(listener, host.TLS()), "AMQP")
	go standin.ServeEach(amqp, s.serveAMQP)
	go standin.ServeHTTP(management, s)
	return s, nil
}

// Expect implements standin.Server.
func (s *server) Expect(trigger standin.ResolvedTrigger) error {
	wanted, ok := parse(trigger)
	if !ok {
		return errors.New("the RabbitMQ stand-in cannot serve this trigger")
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	merged, ok := s.expected[wanted.queue].merge(wanted.rates)
	if !ok {
		return errors.New("the RabbitMQ stand-in cannot serve this mode beside that of another trigger on the same queue")
	}
	s.expected[wanted.queue] = merged
	return nil
}

// record notes a request, and returns the rates and the subject that its answer is about. Releases differ in which vhost they
// send, and in how they escape a name. That is to show as a difference in the request, so one that
// fits no trigger exactly counts for all with a queue of that name.
func (s *server) record(asked queue, request string) (found rates, subject string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	found, exact := s.expected[asked]
	if exact {
		s.host.Record(asked.subject(), request)
		return found, asked.subject()
	}
	for known, needed := range s.expected {
		if known.access == asked.access && strings.ReplaceAll(known.name, "+", " ") == strings.ReplaceAll(asked.name, "+", " ") {
			s.host.Record(known.subject(), request)
			found, _ = found.merge(needed)
			subject = known.subject()
		}
	}
	return found, subject
}
