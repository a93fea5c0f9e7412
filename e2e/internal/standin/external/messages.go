package external

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/keda-compat/keda-compat/e2e/internal/standin/grpcwire"
)

// The numbers of the fields that are read or written.
const (
	referenceMetadata protowire.Number = 3

	entryKey   protowire.Number = 1
	entryValue protowire.Number = 2

	requestReference  protowire.Number = 1
	requestMetricName protowire.Number = 2

	responseActive  protowire.Number = 1
	responseMetrics protowire.Number = 1

	metricNameField protowire.Number = 1
	// metricNumberField is the integer, which every release reads. Only newer ones know the float beside it.
	metricNumberField protowire.Number = 2
)

func encodeActive(active bool) []byte {
	return grpcwire.AppendNumber(nil, responseActive, protowire.EncodeBool(active))
}

// encodeMetric serves for a metric's target and for its value, whose responses have the same layout.
func encodeMetric(name string, number int) []byte {
	metric := grpcwire.AppendBytes(nil, metricNameField, []byte(name))
	metric = grpcwire.AppendNumber(metric, metricNumberField, uint64(number))
	return grpcwire.AppendBytes(nil, responseMetrics, metric)
}

type metricsRequest struct {
	metricName string
	metadata   map[string]string
}

func decodeMetricsRequest(message []byte) (metricsRequest, error) {
	request, err := grpcwire.Decode(message)
	if err != nil {
		return metricsRequest{}, err
	}
	metadata, err := decodeMetadata(request.Last(requestReference))
	return metricsRequest{metricName: string(request.Last(requestMetricName)), metadata: metadata}, err
}

// decodeMetadata returns the trigger's metadata from a reference to a scaled object.
func decodeMetadata(message []byte) (map[string]string, error) {
	reference, err := grpcwire.Decode(message)
	if err != nil {
		return nil, err
	}
	metadata := map[string]string{}
	for _, raw := range reference[referenceMetadata] {
		entry, err := grpcwire.Decode(raw)
		if err != nil {
			return nil, err
		}
		metadata[string(entry.Last(entryKey))] = string(entry.Last(entryValue))
	}
	return metadata, nil
}
