package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// spoolingTransport receives each body in full before it returns the response. A connection that
// breaks or stalls half-way is then a failed request, which can be retried like any other.
type spoolingTransport struct {
	next      http.RoundTripper
	dir       string
	stallTime time.Duration
}

func (t spoolingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	defer cancel(nil)
	watchdog := time.AfterFunc(t.stallTime, func() { cancel(fmt.Errorf("nothing arrived for %s", t.stallTime)) })
	defer watchdog.Stop()

	response, err := t.next.RoundTrip(request.WithContext(ctx))
	if err == nil {
		response.Request = request
		response.Body, err = t.spool(response.Body, watchdog)
	}
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	default:
		return nil, err
	}
}

// spool moves body into a file that has no name, so that closing it frees the space.
func (t spoolingTransport) spool(body io.ReadCloser, watchdog *time.Timer) (io.ReadCloser, error) {
	defer body.Close()
	file, err := os.CreateTemp(t.dir, "body-")
	if err != nil {
		return nil, err
	}
	unlinkErr := os.Remove(file.Name())
	_, copyErr := io.Copy(file, watchedReader{body, func() { watchdog.Reset(t.stallTime) }})
	_, seekErr := file.Seek(0, io.SeekStart)
	if err := errors.Join(unlinkErr, copyErr, seekErr); err != nil {
		return nil, errors.Join(fmt.Errorf("receiving the answer: %w", err), file.Close())
	}
	return file, nil
}

type watchedReader struct {
	reader io.Reader
	onRead func()
}

func (r watchedReader) Read(buffer []byte) (int, error) {
	defer r.onRead()
	return r.reader.Read(buffer)
}
