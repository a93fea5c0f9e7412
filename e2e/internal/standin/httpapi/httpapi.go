// Package httpapi stands in for the servers that KEDA reads over HTTP. One server speaks all of
// their APIs, since triggers of several types may name the same address.
package httpapi

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// loads gives the load of each quantity, as standin.Host does.
type loads func(quantity string) int

// api is the part of a server that one trigger type reads.
type api interface {
	triggerType() string
	plan(parameters map[string]string) (standin.Plan, bool)
	// answer returns false for a request that is not meant for this API.
	answer(request *http.Request, loadOf loads) (reply, bool)
}

// preparedAPI is one whose answer depends on more than the request says.
type preparedAPI interface {
	// expect is given only parameters that plan accepts.
	expect(parameters map[string]string) error
}

// newAPIs lists them in the order in which they are offered a request: the narrowest match first.
// host is nil for APIs that are only to plan.
func newAPIs(host standin.Host) []api {
	return []api{
		&metricsAPI{}, &azurePipelines{host: host}, &gitHub{host: host}, &seleniumGrid{host: host}, &sqs{}, cloudWatch{},
		azureQueue{}, serviceBus{}, &jetStream{}, loki{}, datadog{}, prometheus{},
	}
}

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	for _, candidate := range newAPIs(nil) {
		if candidate.triggerType() == trigger.Type {
			return candidate.plan(trigger.Parameters)
		}
	}
	return standin.Plan{}, false
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	config := host.TLS().Clone()
	config.NextProtos = []string{"http/1.1"}
	handler := &server{host: host, apis: newAPIs(host)}
	go standin.ServeHTTP(standin.PlainOrTLS(listener, config), handler)
	return handler, nil
}

type server struct {
	host standin.Host

	// lock guards what the APIs have been told to expect.
	lock sync.RWMutex
	apis []api
}

// Expect implements standin.Server.
func (s *server) Expect(trigger standin.ResolvedTrigger) error {
	_, planned := Protocol{}.Plan(trigger)
	if !planned {
		return fmt.Errorf("the HTTP stand-in cannot serve this %s trigger", trigger.Type)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, candidate := range s.apis {
		prepared, ok := candidate.(preparedAPI)
		if ok && candidate.triggerType() == trigger.Type {
			return prepared.expect(trigger.Parameters)
		}
	}
	return nil
}

func (s *server) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	if s.host.IsDown() {
		// The status is not 503, which the clouds' SDKs would retry.
		http.Error(writer, "the stand-in is down", http.StatusForbidden)
		return
	}
	answer := s.answer(request, s.host.Load)
	for _, subject := range answer.subjects {
		s.host.Record(subject, answer.request)
	}
	maps.Copy(writer.Header(), answer.header)
	writer.Header().Set("Content-Type", answer.contentType)
	writer.WriteHeader(answer.status)
	_, _ = writer.Write(answer.body)
}

func (s *server) answer(request *http.Request, loadOf loads) reply {
	s.lock.RLock()
	defer s.lock.RUnlock()
	for _, candidate := range s.apis {
		answer, ok := candidate.answer(request, loadOf)
		if ok {
			return answer
		}
	}
	return notUnderstood()
}
