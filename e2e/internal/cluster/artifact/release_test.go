package artifact

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func servedKubernetes() matrix.Kubernetes {
	return matrix.Kubernetes{Minor: "1.25", Release: "1.25.16", Packages: "1.25.3", NodeDigest: "sha256:abc"}
}

func servedKEDA() matrix.KEDA {
	return matrix.KEDA{Version: "2.12.1", Programs: matrix.Programs{Webhooks: &matrix.Program{}}, Bumps: map[string]string{"example.com/x": "v1.0.0"}}
}

// fetchEverything does what both backends do, and checks all that it is given.
func fetchEverything(t *testing.T, source *releaseSource) error {
	t.Helper()
	plane, err := source.ControlPlane(t.Context(), servedKubernetes())
	if err != nil {
		return err
	}
	assertProgram(t, plane.APIServer.Path, "kube-apiserver for "+source.arch)
	assertProgram(t, plane.ControllerManager.Path, "kube-controller-manager for "+source.arch)
	assertProgram(t, plane.Etcd.Path, "etcd for "+source.arch)
	assert.Equal(t, []matrix.Version{"1.25.16", "1.25.16", "3.5.21"}, []matrix.Version{plane.APIServer.Version, plane.ControllerManager.Version, plane.Etcd.Version})

	programs, err := source.KEDAPrograms(t.Context(), servedKEDA())
	if err != nil {
		return err
	}
	assertProgram(t, programs.Paths[Operator], "keda for "+source.arch)
	assertProgram(t, programs.Paths[Adapter], "keda-adapter for "+source.arch)
	assertProgram(t, programs.Paths[Webhooks], "keda-admission-webhooks for "+source.arch)
	assert.Empty(t, programs.Bumps, "official builds are not bumped")
	manifest, err := os.ReadFile(programs.Manifest)
	require.NoError(t, err)
	assert.Equal(t, servedManifest, string(manifest))

	images, err := source.KEDAImages(t.Context(), servedKEDA())
	if err != nil {
		return err
	}
	assert.Equal(t, programs.Manifest, images.Manifest)
	assertImage(t, images.Images[Operator], "ghcr.io/kedacore/keda:2.12.1", "keda", source.arch)
	assertImage(t, images.Images[Adapter], "ghcr.io/kedacore/keda-metrics-apiserver:2.12.1", "keda-adapter", source.arch)
	assertImage(t, images.Images[Webhooks], "ghcr.io/kedacore/keda-admission-webhooks:2.12.1", "keda-admission-webhooks", source.arch)
	return nil
}

func assertProgram(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(content))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o755), info.Mode())
}

func assertImage(t *testing.T, got Image, reference, program, arch string) {
	t.Helper()
	assert.Equal(t, reference, got.Reference)
	tag, err := name.NewTag(reference)
	require.NoError(t, err)
	image, err := tarball.ImageFromPath(got.Archive, &tag)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "program")
	require.NoError(t, saveEntrypoint(image, file))
	assertProgram(t, file, program+" for "+arch)
}

func TestReleaseKeepsArchitecturesApartInOneCache(t *testing.T) {
	source := startReleaseServer(t).source(t, "amd64")
	require.NoError(t, fetchEverything(t, source))
	source.arch = "arm64"
	require.NoError(t, fetchEverything(t, source))
}

func TestReleaseNeedsNoNetworkWhenWarm(t *testing.T) {
	server := startReleaseServer(t)
	source := server.source(t, "amd64")
	require.NoError(t, fetchEverything(t, source))
	server.Close()
	require.NoError(t, fetchEverything(t, source))
}

func TestReleaseWithoutWebhooks(t *testing.T) {
	server := startReleaseServer(t)
	manifest, _, _ := strings.Cut(servedManifest, "---\nkind: ValidatingWebhookConfiguration")
	server.files["keda/v2.12.1/keda-2.12.1.yaml"].Data = []byte(manifest)

	programs, err := server.source(t, "amd64").KEDAPrograms(t.Context(), matrix.KEDA{Version: "2.12.1"})

	require.NoError(t, err)
	assert.Len(t, programs.Paths, 2)
	assert.Empty(t, server.received("keda-admission-webhooks/manifests/2.12.1"))
}

func TestReleaseRefusesAnImageForAnotherArchitecture(t *testing.T) {
	server := startReleaseServer(t)
	server.push(t, "keda", servedImage(t, "keda", "amd64"))

	assert.ErrorContains(t, fetchEverything(t, server.source(t, "arm64")), "built for amd64 only, and this machine is arm64")
	assert.NoError(t, fetchEverything(t, server.source(t, "amd64")))
}

func TestReleasePullsWithAnAnonymousToken(t *testing.T) {
	server := startReleaseServer(t)
	config := t.TempDir()
	login := `{"auths": {"` + server.Listener.Addr().String() + `": {"auth": "dXNlcjpzZWNyZXQ="}}}`
	require.NoError(t, os.WriteFile(filepath.Join(config, "config.json"), []byte(login), 0o600))
	t.Setenv("DOCKER_CONFIG", config)
	server.spoil("/v2/", always, func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+server.URL+`/token",service="mirror"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	server.spoil("/token", always, func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		_, _ = io.WriteString(w, `{"token": "anonymous"}`)
	})

	require.NoError(t, fetchEverything(t, server.source(t, "amd64")))

	require.NotEmpty(t, server.received("/token"))
	for _, request := range server.received("/token") {
		assert.Empty(t, request.Header.Get("Authorization"))
	}
	assert.Equal(t, "Bearer anonymous", server.received("/keda/manifests/2.12.1")[0].Header.Get("Authorization"))
}

func TestReleaseLeavesACheckoutToPackages(t *testing.T) {
	server := startReleaseServer(t)
	source := server.source(t, "amd64")
	checkout := matrix.KEDA{Version: "2.12.1+3f2a9c1d4e5f", Checkout: t.TempDir()}

	_, err := source.KEDAPrograms(t.Context(), checkout)
	assert.ErrorContains(t, err, "compiling KEDA 2.12.1+3f2a9c1d4e5f")
	assert.ErrorContains(t, err, filepath.Join(checkout.Checkout, "go.mod"))
	_, err = source.KEDAImages(t.Context(), checkout)
	assert.ErrorContains(t, err, "compiling KEDA 2.12.1+3f2a9c1d4e5f")
	assert.Empty(t, server.received(".yaml"))
}

func TestReleaseStopsWhenCancelled(t *testing.T) {
	server := startReleaseServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	server.spoil("/kube-apiserver", always, func(w http.ResponseWriter, r *http.Request, body []byte) {
		cancel()
		stall(w, r, body)
	})

	_, err := server.source(t, "amd64").ControlPlane(ctx, servedKubernetes())

	assert.ErrorIs(t, err, context.Canceled)
	assert.NotContains(t, err.Error(), "mirror")
}

func TestReleaseNodeImage(t *testing.T) {
	nodeImage := func(repository string, version matrix.Kubernetes) (NodeImage, error) {
		t.Setenv("KEDA_COMPAT_NODE_REPOSITORY", repository)
		source, err := NewRelease(&Cache{}, "3.5.21")
		require.NoError(t, err)
		return source.NodeImage(t.Context(), version)
	}

	image, err := nodeImage("", servedKubernetes())
	require.NoError(t, err)
	assert.Equal(t, "kindest/node:v1.25.16@sha256:abc", image.Reference)

	image, err = nodeImage("mirror.test:5000/kindest/node", servedKubernetes())
	require.NoError(t, err)
	assert.Equal(t, "mirror.test:5000/kindest/node:v1.25.16@sha256:abc", image.Reference)

	_, err = nodeImage("", matrix.Kubernetes{Minor: "1.25", Release: "1.25.4"})
	assert.ErrorContains(t, err, "no kind node image is pinned for Kubernetes 1.25.4; ask for 1.25")
}

func TestReleaseRefusesMalformedMirrors(t *testing.T) {
	for variable, value := range map[string]string{
		"KEDA_COMPAT_KUBERNETES_URL":  "mirror.test/k8s",
		"KEDA_COMPAT_ETCD_URL":        "ftp://user:secret@mirror.test",
		"KEDA_COMPAT_KEDA_URL":        "https://",
		"KEDA_COMPAT_KEDA_REGISTRY":   "kedacore",
		"KEDA_COMPAT_NODE_REPOSITORY": "kindest/node:v1.25.16",
	} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, value)
			_, err := NewRelease(&Cache{}, "3.5.21")
			require.ErrorContains(t, err, "set "+variable)
			assert.NotContains(t, err.Error(), "secret")
		})
	}
}
