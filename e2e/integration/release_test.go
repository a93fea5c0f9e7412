//go:build e2e

package integration_test

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// TestReleaseSource runs every scenario on programs that the release source downloads. The mirror
// is on loopback, laid out as upstream is, and holds the real programs of the packages source.
func TestReleaseSource(t *testing.T) {
	versions, err := matrix.Load("")
	require.NoError(t, err)
	pairs, err := versions.Select("1.25", "2.12.1")
	require.NoError(t, err)
	pair := pairs[0]
	cache, err := artifact.OpenCache(t.Logf)
	require.NoError(t, err)
	packages := artifact.Packages{Cache: cache, Etcd: versions.Etcd.Packages}
	plane, err := packages.ControlPlane(t.Context(), pair.Kubernetes)
	require.NoError(t, err)
	keda, err := packages.KEDAPrograms(t.Context(), pair.KEDA)
	require.NoError(t, err)

	mirror := startMirror(t)
	mirror.publishServers(t, plane)
	mirror.publishEtcd(t, plane.Etcd)
	mirror.publishManifest(t, pair.KEDA.Version, keda.Manifest)
	mirror.publishImage(t, "keda", pair.KEDA.Version, "keda", keda.Paths[artifact.Operator])
	mirror.publishImage(t, "keda-metrics-apiserver", pair.KEDA.Version, "keda-adapter", keda.Paths[artifact.Adapter])
	mirror.publishImage(t, "keda-admission-webhooks", pair.KEDA.Version, "keda-admission-webhooks", keda.Paths[artifact.Webhooks])

	matrixFile, emptyCache := matrixWithEtcd(t, plane.Etcd.Version), t.TempDir()
	run := func(t *testing.T, args ...string) (cells map[string]matrix.Cell, progress string) {
		out := t.TempDir()
		cmd := kedaCompat(t, append([]string{"run", "--source", "release", "--backend", "process", "--matrix", matrixFile,
			"--k8s", string(plane.APIServer.Version), "--keda", string(pair.KEDA.Version), "--out", out}, args...)...)
		cmd.Env = append(cmd.Environ(), append(mirror.environment(), "KEDA_COMPAT_CACHE="+emptyCache)...)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		cells = cellsByScenario(t, out)
		for _, cell := range cells {
			assert.Equal(t, "release", cell.Source)
			assert.Equal(t, plane.APIServer.Version, cell.Kubernetes)
			assert.Equal(t, pair.KEDA.Version, cell.KEDA)
			assert.Contains(t, []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue}, cell.Verdict, cell.Scenario)
		}
		assert.Equal(t, matrix.Loop, cells["cpu-before-memory"].Outcome)
		assert.Equal(t, matrix.Created, cells["memory-before-cpu"].Outcome)
		assert.Equal(t, matrix.Rejected, cells["stabilization-too-long"].Outcome)
		assert.Equal(t, string(plane.Etcd.Version), cells["memory-before-cpu"].Components["etcd"])
		return cells, string(output)
	}

	require.True(t, t.Run("from an empty cache", func(t *testing.T) {
		cells, progress := run(t)
		all, err := scenarios.Load()
		require.NoError(t, err)
		assert.Len(t, cells, len(all))
		assert.Contains(t, progress, "downloading kube-apiserver")
		assert.NotContains(t, progress, "compiling")
	}))

	mirror.stop()
	t.Run("with the servers stopped", func(t *testing.T) {
		_, progress := run(t, "--scenario", "cpu-before-memory,memory-before-cpu,stabilization-too-long")
		assert.NotContains(t, progress, "downloading")
	})
}

// matrixWithEtcd writes the built-in matrix with another etcd for the release source.
func matrixWithEtcd(t *testing.T, version matrix.Version) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "matrix", "matrix.yaml"))
	require.NoError(t, err)
	text = regexp.MustCompile(`(?m)^etcd: .*$`).ReplaceAll(text, fmt.Appendf(nil, "etcd: {release: %s, packages: %[1]s}", version))
	file := filepath.Join(t.TempDir(), "matrix.yaml")
	require.NoError(t, os.WriteFile(file, text, 0o644))
	return file
}

// releaseMirror is a file server and an OCI registry.
type releaseMirror struct {
	dir             string
	files, registry *httptest.Server
}

func startMirror(t *testing.T) releaseMirror {
	t.Helper()
	mirror := releaseMirror{dir: t.TempDir()}
	mirror.files = httptest.NewServer(http.FileServer(http.Dir(mirror.dir)))
	mirror.registry = httptest.NewServer(registry.New(
		registry.Logger(log.New(io.Discard, "", 0)), registry.WithBlobHandler(registry.NewDiskBlobHandler(t.TempDir()))))
	t.Cleanup(mirror.stop)
	return mirror
}

func (m releaseMirror) stop() {
	m.files.Close()
	m.registry.Close()
}

func (m releaseMirror) environment() []string {
	return []string{
		"KEDA_COMPAT_KUBERNETES_URL=" + m.files.URL + "/kubernetes",
		"KEDA_COMPAT_ETCD_URL=" + m.files.URL + "/etcd",
		"KEDA_COMPAT_KEDA_URL=" + m.files.URL + "/keda",
		"KEDA_COMPAT_KEDA_REGISTRY=" + m.registry.URL + "/kedacore",
	}
}

func (m releaseMirror) publish(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Join(m.dir, filepath.Dir(path)), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(m.dir, path), content, 0o644))
}

func (m releaseMirror) publishServers(t *testing.T, plane artifact.ControlPlane) {
	t.Helper()
	for command, program := range map[string]artifact.Program{"kube-apiserver": plane.APIServer, "kube-controller-manager": plane.ControllerManager} {
		content, err := os.ReadFile(program.Path)
		require.NoError(t, err)
		path := fmt.Sprintf("kubernetes/v%s/bin/linux/%s/%s", program.Version, runtime.GOARCH, command)
		m.publish(t, path, content)
		m.publish(t, path+".sha256", fmt.Appendf(nil, "%x", sha256.Sum256(content)))
	}
}

func (m releaseMirror) publishEtcd(t *testing.T, etcd artifact.Program) {
	t.Helper()
	folder := fmt.Sprintf("etcd-v%s-linux-%s", etcd.Version, runtime.GOARCH)
	archive, err := os.ReadFile(packAs(t, etcd.Path, folder+"/etcd"))
	require.NoError(t, err)
	m.publish(t, fmt.Sprintf("etcd/v%s/%s.tar.gz", etcd.Version, folder), archive)
	m.publish(t, fmt.Sprintf("etcd/v%s/SHA256SUMS", etcd.Version), fmt.Appendf(nil, "%x  %s.tar.gz\n", sha256.Sum256(archive), folder))
}

// publishManifest does to the rendered config/default what KEDA's `make release` does.
func (m releaseMirror) publishManifest(t *testing.T, version matrix.Version, rendered string) {
	t.Helper()
	objects, err := kube.ReadManifest(rendered)
	require.NoError(t, err)
	var text []byte
	for _, object := range objects {
		document, err := yaml.Marshal(object)
		require.NoError(t, err)
		text = fmt.Appendf(text, "---\n%s", document)
	}
	text = regexp.MustCompile(`(image: ghcr\.io/kedacore/[a-z-]+):\S+`).ReplaceAll(text, []byte("$1:"+version))
	m.publish(t, fmt.Sprintf("keda/v%s/keda-%[1]s.yaml", version), text)
}

func (m releaseMirror) publishImage(t *testing.T, repository string, version matrix.Version, entrypoint, program string) {
	t.Helper()
	layer, err := tarball.LayerFromFile(packAs(t, program, entrypoint))
	require.NoError(t, err)
	platform := v1.Platform{OS: "linux", Architecture: runtime.GOARCH}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/" + entrypoint}},
	})
	require.NoError(t, err)
	image, err = mutate.AppendLayers(image, layer)
	require.NoError(t, err)
	tag, err := name.NewTag(fmt.Sprintf("%s/kedacore/%s:%s", m.registry.Listener.Addr(), repository, version))
	require.NoError(t, err)
	index := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	require.NoError(t, remote.WriteIndex(tag, index, remote.WithContext(t.Context())))
}

// packAs returns the path of a .tar.gz that holds program as member. To save time it is not compressed.
func packAs(t *testing.T, program, member string) string {
	t.Helper()
	content, err := os.ReadFile(program)
	require.NoError(t, err)
	file, err := os.Create(filepath.Join(t.TempDir(), "archive.tar.gz"))
	require.NoError(t, err)
	compressor, err := gzip.NewWriterLevel(file, gzip.NoCompression)
	require.NoError(t, err)
	archive := tar.NewWriter(compressor)
	require.NoError(t, archive.AddFS(fstest.MapFS{member: {Data: content, Mode: 0o755}}))
	require.NoError(t, archive.Close())
	require.NoError(t, compressor.Close())
	require.NoError(t, file.Close())
	return file.Name()
}
