package artifact

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/net/http/httpproxy"
)

const (
	downloadRetries   = 4
	firstRetryWait    = time.Second
	longestRetryWait  = time.Minute
	downloadStallTime = time.Minute
)

// downloader makes the HTTP clients that fetch files and images.
type downloader struct {
	transport *http.Transport
	firstWait time.Duration
	stallTime time.Duration
	say       func(format string, args ...any)
}

func newDownloader(say func(format string, args ...any)) downloader {
	proxyFor := httpproxy.FromEnvironment().ProxyFunc()
	transport := &http.Transport{
		Proxy:             func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
		ForceAttemptHTTP2: true,
		// A retry must not inherit the connection that stalled.
		DisableKeepAlives: true,
		// A server may label a .tar.gz as gzip-encoded; its checksum is that of the bytes as sent.
		DisableCompression: true,
	}
	return downloader{transport: transport, firstWait: firstRetryWait, stallTime: downloadStallTime, say: say}
}

// client returns a client that retries transient failures, a broken-off body among them.
// It keeps bodies in scratch.
func (d downloader) client(scratch string) *http.Client {
	return &http.Client{Transport: &retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport: spoolingTransport{next: d.transport, dir: scratch, stallTime: d.stallTime},
			// Redirects are left to the caller, as the registry client has rules of its own for them.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     downloadRetries,
		RetryWaitMin: d.firstWait,
		RetryWaitMax: longestRetryWait,
		CheckRetry:   isTransient,
		Backoff:      d.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}}}
}

func isTransient(ctx context.Context, response *http.Response, err error) (bool, error) {
	// The registry client tries HTTPS first, even for a plain HTTP mirror.
	if errors.Is(err, http.ErrSchemeMismatch) {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// backoff honours Retry-After, but never waits for longer than longest.
func (d downloader) backoff(first, longest time.Duration, attempt int, response *http.Response) time.Duration {
	wait := min(retryablehttp.DefaultBackoff(first, longest, attempt, response), longest)
	reason := "a connection failed"
	if response != nil {
		reason = response.Request.URL.Host + " answered " + response.Status
	}
	d.say("%s; trying again in %s", reason, wait.Round(time.Second))
	return wait
}
