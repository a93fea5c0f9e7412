package external

import (
	"encoding/binary"
	"errors"
	"io"
	"net/http"
)

const (
	// prefixSize covers what precedes a message: a byte that marks compression, and four of length.
	prefixSize = 5
	// maxRequestSize is the default of gRPC servers.
	maxRequestSize = 4 << 20
)

// gRPC's status codes.
const (
	statusOK            = "0"
	statusUnimplemented = "12"
	statusInternal      = "13"
)

var (
	errUnknownMethod = errors.New("the stand-in does not have this method")
	errMalformed     = errors.New("the stand-in does not understand this request")
)

// sender sends one message of a response.
type sender func(message []byte) error

// serveCall frames a gRPC call that has one request, and any number of responses.
func serveCall(writer http.ResponseWriter, request *http.Request, handle func(message []byte, send sender) error) {
	writer.Header().Set("Content-Type", "application/grpc")
	controller := http.NewResponseController(writer)
	// Without this, a response with no message would get a Content-Length.
	_ = controller.Flush()
	message, err := readMessage(request.Body)
	if err == nil {
		err = handle(message, func(response []byte) error {
			_, writeErr := writer.Write(frame(response))
			return errors.Join(writeErr, controller.Flush())
		})
	}
	writer.Header().Set(http.TrailerPrefix+"Grpc-Status", statusOf(err))
	if err != nil {
		writer.Header().Set(http.TrailerPrefix+"Grpc-Message", err.Error())
	}
}

func statusOf(err error) string {
	switch {
	case err == nil:
		return statusOK
	case errors.Is(err, errUnknownMethod):
		// KEDA takes this to mean that an optional method is absent, and stops calling it.
		return statusUnimplemented
	}
	return statusInternal
}

func frame(message []byte) []byte {
	prefix := binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message)))
	return append(prefix, message...)
}

func readMessage(body io.Reader) ([]byte, error) {
	var prefix [prefixSize]byte
	_, err := io.ReadFull(body, prefix[:])
	size := binary.BigEndian.Uint32(prefix[1:])
	if err != nil || prefix[0] != 0 || size > maxRequestSize {
		return nil, errMalformed
	}
	message := make([]byte, size)
	_, err = io.ReadFull(body, message)
	if err != nil {
		return nil, errMalformed
	}
	return message, nil
}
