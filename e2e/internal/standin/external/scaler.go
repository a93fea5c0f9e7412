package external

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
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
func (s *scaler) Expect(trigger standin.ResolvedTrigger) error {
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

// handle answers one call. Each method of the service takes exactly one request.
func (s *scaler) handle(_ any, stream grpc.ServerStream) error {
	var request []byte
	err := stream.RecvMsg(&request)
	if err != nil {
		return err
	}
	method, _ := grpc.MethodFromServerStream(stream)
	switch strings.TrimPrefix(method, servicePath) {
	case "GetMetricSpec":
		return stream.SendMsg(encodeMetric(metricName, targetSize))
	case "GetMetrics":
		return s.getMetrics(request, stream)
	case "IsActive":
		return s.isActive(request, stream)
	case "StreamIsActive":
		return s.streamIsActive(request, stream)
	}
	// KEDA takes this code to mean that an optional method is absent, and stops calling it.
	return status.Error(codes.Unimplemented, "the stand-in does not have this method")
}

func (s *scaler) getMetrics(message []byte, stream grpc.ServerStream) error {
	asked, err := decodeMetricsRequest(message)
	if err != nil {
		return err
	}
	s.record("GetMetrics metricName="+asked.metricName, asked.metadata)
	return stream.SendMsg(encodeMetric(asked.metricName, s.load(asked.metadata)))
}

func (s *scaler) isActive(message []byte, stream grpc.ServerStream) error {
	metadata, err := decodeMetadata(message)
	if err != nil {
		return err
	}
	s.record("IsActive", metadata)
	return stream.SendMsg(encodeActive(s.load(metadata) > 0))
}

// streamIsActive sends the present state, and then each change.
func (s *scaler) streamIsActive(message []byte, stream grpc.ServerStream) error {
	ctx := stream.Context()
	metadata, err := decodeMetadata(message)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		active := s.load(metadata) > 0
		s.record("StreamIsActive", metadata)
		err = stream.SendMsg(encodeActive(active))
		if err != nil {
			return err
		}
		_ = wait.PollUntilContextCancel(ctx, pushInterval, false, func(context.Context) (bool, error) {
			return (s.load(metadata) > 0) != active, nil
		})
	}
	return nil
}

func (s *scaler) load(metadata map[string]string) int {
	load := s.host.Load("")
	for _, subject := range s.subjectsOf(settingsOf(metadata)) {
		load = max(load, s.host.Load(subject))
	}
	return load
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
