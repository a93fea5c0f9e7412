// Package monitoring stands in for Google's Cloud Monitoring, from which the trigger gcp-pubsub reads.
// Google's managed Prometheus has the same address, and is left to package httpapi.
package monitoring

import (
	"cmp"
	"net"
	"path"
	"regexp"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/grpcwire"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/httpapi"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

const address = "monitoring.googleapis.com:443"

// The numbers of the fields that are read or written. Older releases list time series by a filter,
// and newer ones send a query.
const (
	listFilter   protowire.Number = 2
	listSeries   protowire.Number = 1
	seriesPoints protowire.Number = 5
	pointValue   protowire.Number = 2

	queryText   protowire.Number = 7
	queryData   protowire.Number = 9
	dataPoints  protowire.Number = 2
	pointValues protowire.Number = 1

	valueInteger protowire.Number = 2
)

var (
	resourceID = regexp.MustCompile(`(?:subscription|topic)_id\s*==?\s*['"]([^'"]+)`)
	metricType = regexp.MustCompile(`pubsub\.googleapis\.com/[\w/]+`)
	// ofSubscribers matches the metrics, in a trigger's spelling or a query's, that only a running subscriber causes.
	ofSubscribers = regexp.MustCompile(`(?i)(^|/|pull_?|mod_?)ack_?(message|request|latenc|deadline)|outstanding|pull_?(request|message)|sent_?message|open_?streaming`)
)

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	if plan, isHTTP := (httpapi.Protocol{}).Plan(trigger); isHTTP && slices.Equal(plan.Addresses, []string{address}) {
		return plan, true
	}
	parameters := trigger.Parameters
	name := cmp.Or(parameters["subscriptionName"], parameters["topicName"])
	hasCredentials := identity.HasGoogle(parameters) || identity.GoogleKey(parameters) != ""
	if trigger.Type != "gcp-pubsub" || name == "" || !hasCredentials {
		return standin.Plan{}, false
	}
	// Google's client retries a cut connection for as long as a read may take.
	return standin.Plan{Addresses: []string{address}, Subject: path.Base(name), AnswersWhenDown: true, CountsConsumers: ofSubscribers.MatchString(parameters["mode"])}, true
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	config := host.TLS().Clone()
	// A gRPC client offers only h2. Any other takes HTTP/1.1, and so can be told from it.
	config.NextProtos = []string{"http/1.1", "h2"}
	overGRPC, overHTTP := standin.Divert(standin.PlainOrTLS(listener, config), "PRI ")
	s := server{host}
	grpcwire.Serve(overGRPC, s.handle)
	_, err := httpapi.Protocol{}.Start(overHTTP, host)
	return s, err
}

type server struct{ host standin.Host }

// Expect implements standin.Server.
func (server) Expect(standin.ResolvedTrigger) error { return nil }

func (s server) handle(_ any, stream grpc.ServerStream) error {
	if s.host.IsDown() {
		return status.Error(codes.PermissionDenied, "the stand-in is down")
	}
	var message []byte
	if err := stream.RecvMsg(&message); err != nil {
		return err
	}
	request, err := grpcwire.Decode(message)
	if err != nil {
		return err
	}
	method, _ := grpc.MethodFromServerStream(stream)
	switch path.Base(method) {
	case "ListTimeSeries":
		return stream.SendMsg(nest(s.read(request.Last(listFilter)), pointValue, seriesPoints, listSeries))
	case "QueryTimeSeries":
		return stream.SendMsg(nest(s.read(request.Last(queryText)), pointValues, dataPoints, queryData))
	}
	return status.Error(codes.Unimplemented, "the stand-in does not understand this request")
}

// read records a filter or a query, and returns its result as a TypedValue.
func (s server) read(question []byte) []byte {
	load := s.host.Load("")
	if found := resourceID.FindSubmatch(question); found != nil {
		subject := string(found[1])
		load = s.host.Load(subject)
		s.host.Record(subject, standin.OneLine(string(question)))
		if ofSubscribers.Match(metricType.Find(question)) && !s.host.Consumers(subject).AreRunning() {
			load = 0
		}
	}
	return grpcwire.AppendNumber(nil, valueInteger, uint64(load))
}

// nest puts a message into each of the fields in turn, the innermost first.
func nest(message []byte, fields ...protowire.Number) []byte {
	for _, field := range fields {
		message = grpcwire.AppendBytes(nil, field, message)
	}
	return message
}
