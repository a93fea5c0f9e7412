package external

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

const servicePath = "/externalscaler.ExternalScaler/"

// pushInterval is how often a stream looks at the load, whose changes the host does not announce.
const pushInterval = 100 * time.Millisecond

type scaler struct {
	host standin.Host

	lock sync.Mutex
	// expected holds the triggers' settings, by subject.
	expected map[string]settings
}

// Expect implements standin.Server.
func (s *scaler) Expect(trigger standin.Trigger) error {
	_, planned := Protocol{}.Plan(trigger)
	if !planned {
		return fmt.Errorf("the stand-in for an external scaler cannot serve this %s trigger", trigger.Type)
	}
	wanted := settingsOf(trigger.Parameters)
	s.lock.Lock()
	defer s.lock.Unlock()
	s.expected[wanted.subject()] = wanted
	return nil
}

func (s *scaler) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	serveCall(writer, request, func(message []byte, send sender) error {
		return s.call(request.Context(), strings.TrimPrefix(request.URL.Path, servicePath), message, send)
	})
}

func (s *scaler) call(ctx context.Context, method string, message []byte, send sender) error {
	switch method {
	case "GetMetricSpec":
		return send(encodeMetric(metricName, targetSize))
	case "GetMetrics":
		return s.getMetrics(message, send)
	case "IsActive":
		return s.isActive(message, send)
	case "StreamIsActive":
		return s.streamIsActive(ctx, message, send)
	}
	return errUnknownMethod
}

func (s *scaler) getMetrics(message []byte, send sender) error {
	asked, err := decodeMetricsRequest(message)
	if err != nil {
		return err
	}
	s.record("GetMetrics metricName="+asked.metricName, asked.metadata)
	return send(encodeMetric(asked.metricName, s.host.Load()))
}

func (s *scaler) isActive(message []byte, send sender) error {
	metadata, err := decodeMetadata(message)
	if err != nil {
		return err
	}
	s.record("IsActive", metadata)
	return send(encodeActive(s.host.Load() > 0))
}

// streamIsActive sends the present state, and then each change.
func (s *scaler) streamIsActive(ctx context.Context, message []byte, send sender) error {
	metadata, err := decodeMetadata(message)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		active := s.host.Load() > 0
		s.record("StreamIsActive", metadata)
		err = send(encodeActive(active))
		if err != nil {
			return err
		}
		_ = wait.PollUntilContextCancel(ctx, pushInterval, false, func(context.Context) (bool, error) {
			return (s.host.Load() > 0) != active, nil
		})
	}
	return nil
}

func (s *scaler) record(call string, metadata map[string]string) {
	sent := settingsOf(metadata)
	if len(sent) > 0 {
		call += " metadata=" + strings.Join(sent.names(), ",")
	}
	for _, subject := range s.subjectsOf(sent) {
		s.host.Record(subject, call)
	}
}

// subjectsOf finds the triggers that a call may come from. A trigger's settings can have more
// than was sent, since KEDA keeps to itself what an authentication supplies.
func (s *scaler) subjectsOf(sent settings) []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	exact := sent.subject()
	if s.expected[exact] != nil {
		return []string{exact}
	}
	var subjects []string
	for subject, wanted := range s.expected {
		if wanted.contains(sent) {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}
