package external

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
)

var errMalformed = status.Error(codes.Internal, "the stand-in does not understand this request")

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
	return appendNumber(nil, responseActive, protowire.EncodeBool(active))
}

// encodeMetric serves for a metric's target and for its value, whose responses have the same layout.
func encodeMetric(name string, number int) []byte {
	metric := appendBytes(nil, metricNameField, []byte(name))
	metric = appendNumber(metric, metricNumberField, uint64(number))
	return appendBytes(nil, responseMetrics, metric)
}

func appendNumber(message []byte, field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), value)
}

func appendBytes(message []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}

type metricsRequest struct {
	metricName string
	metadata   map[string]string
}

func decodeMetricsRequest(message []byte) (metricsRequest, error) {
	request, err := decodeFields(message)
	if err != nil {
		return metricsRequest{}, err
	}
	metadata, err := decodeMetadata(request.last(requestReference))
	return metricsRequest{metricName: string(request.last(requestMetricName)), metadata: metadata}, err
}

// decodeMetadata returns the trigger's metadata from a reference to a scaled object.
func decodeMetadata(message []byte) (map[string]string, error) {
	reference, err := decodeFields(message)
	if err != nil {
		return nil, err
	}
	metadata := map[string]string{}
	for _, raw := range reference[referenceMetadata] {
		entry, err := decodeFields(raw)
		if err != nil {
			return nil, err
		}
		metadata[string(entry.last(entryKey))] = string(entry.last(entryValue))
	}
	return metadata, nil
}

// fields holds a message's strings and nested messages, by number.
type fields map[protowire.Number][][]byte

func (f fields) last(number protowire.Number) []byte {
	values := f[number]
	if len(values) == 0 {
		return nil
	}
	return values[len(values)-1]
}

func decodeFields(message []byte) (fields, error) {
	found := fields{}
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
