package artifact

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"
)

const servedManifest = `kind: CustomResourceDefinition
metadata: {name: scaledobjects.keda.sh}
---
kind: Deployment
metadata: {name: keda-admission}
---
kind: Deployment
metadata: {name: keda-metrics-apiserver}
---
kind: Deployment
metadata: {name: keda-operator}
spec: {template: {spec: {containers: [{image: "ghcr.io/kedacore/keda:2.12.1"}]}}}
---
kind: APIService
metadata: {name: v1beta1.external.metrics.k8s.io}
---
kind: ValidatingWebhookConfiguration
metadata: {name: keda-admission}
`

// releaseServer is a mirror on loopback, laid out as upstream is. Each of its programs is a line
// of text that says what it stands for.
type releaseServer struct {
	*httptest.Server
	files    fstest.MapFS
	registry http.Handler

	mutex    sync.Mutex
	requests []*http.Request
	faults   []*serverFault
}

// serverFault spoils the answer to the next requests whose path ends in suffix.
type serverFault struct {
	suffix string
	times  int
	answer faultyAnswer
}

type faultyAnswer func(w http.ResponseWriter, r *http.Request, rightBody []byte)

func startReleaseServer(t *testing.T) *releaseServer {
	t.Helper()
	s := &releaseServer{files: fstest.MapFS{}, registry: registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)

	var etcdSums []byte
	for _, arch := range []string{"amd64", "arm64"} {
		for _, command := range []string{"kube-apiserver", "kube-controller-manager"} {
			file, content := "k8s/v1.25.16/bin/linux/"+arch+"/"+command, []byte(command+" for "+arch)
			s.files[file] = &fstest.MapFile{Data: content}
			s.files[file+".sha256"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%x", sha256.Sum256(content))}
		}
		folder := "etcd-v3.5.21-linux-" + arch
		archive := gzippedTar(t, fstest.MapFS{folder + "/README.md": {}, folder + "/etcd": {Data: []byte("etcd for " + arch)}, folder + "/etcdctl": {}})
		s.files["etcd/v3.5.21/"+folder+".tar.gz"] = &fstest.MapFile{Data: archive}
		etcdSums = fmt.Appendf(etcdSums, "%x  %s.tar.gz\n", sha256.Sum256(archive), folder)
	}
	s.files["etcd/v3.5.21/SHA256SUMS"] = &fstest.MapFile{Data: etcdSums}
	s.files["keda/v2.12.1/keda-2.12.1.yaml"] = &fstest.MapFile{Data: []byte(servedManifest)}

	for repository, program := range map[string]string{"keda": "keda", "keda-metrics-apiserver": "keda-adapter", "keda-admission-webhooks": "keda-admission-webhooks"} {
		var index v1.ImageIndex = empty.Index
		for _, arch := range []string{"amd64", "arm64"} {
			index = mutate.AppendManifests(index, mutate.IndexAddendum{
				Add: servedImage(t, program, arch), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
			})
		}
		s.push(t, repository, index)
	}

	t.Setenv("KEDA_COMPAT_KUBERNETES_URL", s.URL+"/k8s")
	t.Setenv("KEDA_COMPAT_ETCD_URL", s.URL+"/etcd/")
	t.Setenv("KEDA_COMPAT_KEDA_URL", s.URL+"/keda")
	t.Setenv("KEDA_COMPAT_KEDA_REGISTRY", s.URL+"/mirrored")
	return s
}

// source returns a release source with an empty cache, which does not wait between attempts.
func (s *releaseServer) source(t *testing.T, arch string) *releaseSource {
	t.Helper()
	source, err := NewRelease(&Cache{dir: t.TempDir(), say: t.Logf}, "3.5.21")
	require.NoError(t, err)
	release, ok := source.(*releaseSource)
	require.True(t, ok)
	release.arch, release.downloader.firstWait = arch, time.Nanosecond
	return release
}

func (s *releaseServer) push(t *testing.T, repository string, image remote.Taggable) {
	t.Helper()
	tag, err := name.NewTag(s.Listener.Addr().String() + "/mirrored/" + repository + ":2.12.1")
	require.NoError(t, err)
	require.NoError(t, remote.Push(tag, image))
}

func (s *releaseServer) spoil(suffix string, times int, answer faultyAnswer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = append(s.faults, &serverFault{suffix, times, answer})
}

// received lists the GET requests whose path ends in suffix.
func (s *releaseServer) received(suffix string) (requests []*http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, request := range s.requests {
		if request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, suffix) {
			requests = append(requests, request)
		}
	}
	return requests
}

func (s *releaseServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler := http.FileServerFS(s.files)
	if strings.HasPrefix(r.URL.Path, "/v2/") {
		handler = s.registry
	}
	if answer := s.note(r); answer != nil {
		right := httptest.NewRecorder()
		handler.ServeHTTP(right, r)
		answer(w, r, right.Body.Bytes())
		return
	}
	handler.ServeHTTP(w, r)
}

func (s *releaseServer) note(r *http.Request) faultyAnswer {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, r.Clone(r.Context()))
	for _, fault := range s.faults {
		if fault.times > 0 && strings.HasSuffix(r.URL.Path, fault.suffix) {
			fault.times--
			return fault.answer
		}
	}
	return nil
}

func servedImage(t *testing.T, program, arch string) v1.Image {
	t.Helper()
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/" + program, "--flag"}},
	})
	require.NoError(t, err)
	image, err = mutate.AppendLayers(image,
		layerOf(t, fstest.MapFS{"etc/" + program: {Data: []byte("not the program")}}),
		servedLayer(t, program, arch))
	require.NoError(t, err)
	return image
}

func servedLayer(t *testing.T, program, arch string) v1.Layer {
	t.Helper()
	return layerOf(t, fstest.MapFS{program: {Data: []byte(program + " for " + arch)}})
}

func layerOf(t *testing.T, files fstest.MapFS) v1.Layer {
	t.Helper()
	content := gzippedTar(t, files)
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil })
	require.NoError(t, err)
	return layer
}

func gzippedTar(t *testing.T, files fstest.MapFS) []byte {
	t.Helper()
	var buffer bytes.Buffer
	// Uncompressed, so that archives with contents of one length are of one length.
	compressor, err := gzip.NewWriterLevel(&buffer, gzip.NoCompression)
	require.NoError(t, err)
	archive := tar.NewWriter(compressor)
	require.NoError(t, archive.AddFS(files))
	require.NoError(t, archive.Close())
	require.NoError(t, compressor.Close())
	return buffer.Bytes()
}
