package artifact

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const always = math.MaxInt

func status(code int) faultyAnswer {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) { w.WriteHeader(code) }
}

func replaceWith(body []byte) faultyAnswer {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) { _, _ = w.Write(body) }
}

func sendHalf(w http.ResponseWriter, _ *http.Request, body []byte) {
	_, _ = w.Write(body[:len(body)/2])
}

func cutConnection(w http.ResponseWriter, r *http.Request, body []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	sendHalf(w, r, body)
}

func stall(w http.ResponseWriter, r *http.Request, body []byte) {
	sendHalf(w, r, body)
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

// download is one thing that the source fetches, and the cache entry that it goes into.
type download struct{ pathSuffix, entry, variable string }

func everyKindOfDownload(t *testing.T) map[string]download {
	t.Helper()
	layer, err := servedLayer(t, "keda", "amd64").Digest()
	require.NoError(t, err)
	return map[string]download{
		"server":         {"/kube-apiserver", "release-kube-apiserver-1.25.16-amd64", "KEDA_COMPAT_KUBERNETES_URL"},
		"checksum":       {"/kube-apiserver.sha256", "release-kube-apiserver-1.25.16-amd64", "KEDA_COMPAT_KUBERNETES_URL"},
		"etcd":           {"amd64.tar.gz", "release-etcd-3.5.21-amd64", "KEDA_COMPAT_ETCD_URL"},
		"manifest":       {"/keda-2.12.1.yaml", "release-keda-2.12.1-manifest", "KEDA_COMPAT_KEDA_URL"},
		"image manifest": {"/keda/manifests/2.12.1", "release-keda-2.12.1-amd64-operator", "KEDA_COMPAT_KEDA_REGISTRY"},
		"layer":          {layer.String(), "release-keda-2.12.1-amd64-operator", "KEDA_COMPAT_KEDA_REGISTRY"},
	}
}

func TestDownloadOutlastsPassingFailures(t *testing.T) {
	for kind, download := range everyKindOfDownload(t) {
		t.Run(kind, func(t *testing.T) {
			server := startReleaseServer(t)
			server.spoil(download.pathSuffix, 1, status(http.StatusTooManyRequests))
			server.spoil(download.pathSuffix, 1, status(http.StatusBadGateway))
			server.spoil(download.pathSuffix, 2, cutConnection)

			require.NoError(t, fetchEverything(t, server.source(t, "amd64")))
			assert.Greater(t, len(server.received(download.pathSuffix)), 4)
		})
	}
}

func TestDownloadFailuresStayOutOfTheCache(t *testing.T) {
	for failure, want := range map[string]struct {
		answer   faultyAnswer
		attempts int
		message  string
	}{
		"404":            {status(http.StatusNotFound), 1, "404 Not Found"},
		"429":            {status(http.StatusTooManyRequests), 1 + downloadRetries, "429 Too Many Requests"},
		"cut connection": {cutConnection, 1 + downloadRetries, "unexpected EOF"},
		"truncated copy": {sendHalf, 1, ""},
	} {
		for kind, download := range everyKindOfDownload(t) {
			t.Run(failure+"/"+kind, func(t *testing.T) {
				server := startReleaseServer(t)
				source := server.source(t, "amd64")
				server.spoil(download.pathSuffix, want.attempts, want.answer)

				err := fetchEverything(t, source)

				require.ErrorContains(t, err, want.message)
				assert.ErrorContains(t, err, download.variable)
				assert.Len(t, server.received(download.pathSuffix), want.attempts)
				assert.NoDirExists(t, source.cache.entry(download.entry))

				source.cache = &Cache{dir: source.cache.dir, say: t.Logf}
				require.NoError(t, fetchEverything(t, source), "in the next run, once the server has recovered")
				assert.DirExists(t, source.cache.entry(download.entry))
			})
		}
	}
}

func TestDownloadRefusesAWrongChecksum(t *testing.T) {
	for _, kind := range []string{"server", "etcd"} {
		t.Run(kind, func(t *testing.T) {
			server, download := startReleaseServer(t), everyKindOfDownload(t)[kind]
			source := server.source(t, "amd64")
			server.spoil(download.pathSuffix, always, func(w http.ResponseWriter, _ *http.Request, body []byte) {
				_, _ = w.Write(bytes.ReplaceAll(body, []byte(" for "), []byte(" FOR ")))
			})

			assert.ErrorContains(t, fetchEverything(t, source), "has the checksum")
			assert.NoDirExists(t, source.cache.entry(download.entry))
		})
	}
}

func TestDownloadRefusesAnAlteredLayer(t *testing.T) {
	server := startReleaseServer(t)
	source := server.source(t, "amd64")
	// A sound layer of the same size, which only its digest gives away.
	other, err := servedLayer(t, "keda", "arm64").Compressed()
	require.NoError(t, err)
	content, err := io.ReadAll(other)
	require.NoError(t, err)
	server.spoil(everyKindOfDownload(t)["layer"].pathSuffix, always, replaceWith(content))

	_, err = source.KEDAPrograms(t.Context(), servedKEDA())
	assert.ErrorContains(t, err, "error verifying sha256 checksum")
	_, err = source.KEDAImages(t.Context(), servedKEDA())
	assert.ErrorContains(t, err, "error verifying sha256 checksum")

	entries, err := filepath.Glob(source.cache.entry("*"))
	require.NoError(t, err)
	assert.Equal(t, []string{source.cache.entry("release-keda-2.12.1-manifest")}, entries)
}

func TestDownloadRefusesWhatIsNotTheManifest(t *testing.T) {
	require.NoError(t, checkReleaseManifest([]byte(servedManifest), servedKEDA()))
	for length := range len(servedManifest) {
		assert.Error(t, checkReleaseManifest([]byte(servedManifest[:length]), servedKEDA()), "cut after %d bytes", length)
	}
	assert.Error(t, checkReleaseManifest([]byte("<html>Please sign in</html>\n"), servedKEDA()))
	assert.ErrorContains(t, checkReleaseManifest([]byte(strings.ReplaceAll(servedManifest, "2.12.1", "2.12.10")), servedKEDA()), "/keda:2.12.1")
}

func TestDownloadGivesUpOnAStalledServer(t *testing.T) {
	server := startReleaseServer(t)
	source := server.source(t, "amd64")
	source.downloader.stallTime = 20 * time.Millisecond
	server.spoil("/kube-apiserver.sha256", always, stall)

	assert.ErrorContains(t, fetchEverything(t, source), "nothing arrived for 20ms")
}

func TestDownloadFollowsRedirects(t *testing.T) {
	server := startReleaseServer(t)
	for _, kind := range []string{"server", "checksum", "etcd", "manifest", "layer"} {
		download, stored := everyKindOfDownload(t)[kind], "/storage/"+kind+"/signed"
		server.spoil(download.pathSuffix, always, func(w http.ResponseWriter, r *http.Request, body []byte) {
			server.spoil(stored, 1, replaceWith(body))
			http.Redirect(w, r, stored, http.StatusTemporaryRedirect)
		})
	}

	require.NoError(t, fetchEverything(t, server.source(t, "amd64")))
	assert.NotEmpty(t, server.received("/signed"))
}

func TestDownloadHonoursRetryAfterWithinALimit(t *testing.T) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/", nil)
	require.NoError(t, err)
	for seconds, want := range map[string]time.Duration{"7": 7 * time.Second, "86400": time.Minute} {
		response := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {seconds}}, Request: request}
		assert.Equal(t, want, newDownloader(t.Logf).backoff(time.Second, time.Minute, 0, response))
	}
}

func TestDownloadGoesThroughTheProxy(t *testing.T) {
	// The server answers by path alone, so it serves as a proxy for a host that does not exist.
	proxy := startReleaseServer(t)
	for _, variable := range []string{"KEDA_COMPAT_KUBERNETES_URL", "KEDA_COMPAT_ETCD_URL", "KEDA_COMPAT_KEDA_URL", "KEDA_COMPAT_KEDA_REGISTRY"} {
		t.Setenv(variable, strings.Replace(os.Getenv(variable), proxy.URL, "http://mirror.test", 1))
	}
	for variable, value := range map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL, "NO_PROXY": ""} {
		t.Setenv(variable, value)
		t.Setenv(strings.ToLower(variable), value)
	}
	source := proxy.source(t, "amd64")
	source.downloader.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != proxy.Listener.Addr().String() {
			return nil, fmt.Errorf("%s was dialled directly", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}

	require.NoError(t, fetchEverything(t, source))

	for kind, download := range everyKindOfDownload(t) {
		assert.Equal(t, "mirror.test", proxy.received(download.pathSuffix)[0].URL.Host, kind)
	}
}

func TestDownloadSendsAMirrorsPasswordButNeverPrintsIt(t *testing.T) {
	for _, answer := range []faultyAnswer{status(http.StatusForbidden), cutConnection, sendHalf} {
		server := startReleaseServer(t)
		t.Setenv("KEDA_COMPAT_KUBERNETES_URL", "http://user:secret@"+server.Listener.Addr().String()+"/k8s")
		server.spoil("/kube-apiserver", always, answer)

		err := fetchEverything(t, server.source(t, "amd64"))

		require.Error(t, err)
		assert.NotContains(t, err.Error(), "secret")
		_, password, _ := server.received("/kube-apiserver")[0].BasicAuth()
		assert.Equal(t, "secret", password)
	}
}
