package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

const listed = `formatVersion: 1
etcd: {release: 3.5.21, packages: 3.4.16}
kubernetes:
  - {minor: "1.30", release: 1.30.13, packages: 1.30.3}
keda:
  - {version: 2.4.0, programs: &current {operator: {package: a}, adapter: {package: b}}}
  - {version: 2.9.3, programs: *current}
`

func load(t *testing.T, text string) *matrix.Matrix {
	path := filepath.Join(t.TempDir(), "matrix.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	m, err := matrix.Load(path)
	require.NoError(t, err)
	return m
}

func repositoryWith(t *testing.T, tags ...string) string {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	repository, err := name.NewRepository(server.Listener.Addr().String() + "/images")
	require.NoError(t, err)
	for _, tag := range tags {
		require.NoError(t, remote.Write(repository.Tag(tag), empty.Image))
	}
	return repository.String()
}

func TestNothingIsLackingWhenUpstreamHasOnlyOlderOrOtherTags(t *testing.T) {
	text, err := describe(t.Context(), load(t, listed), repositoryWith(t, "2.5.0", "2.9.2", "2.9.3", "main", "2.10.0-rc1"), repositoryWith(t, "v1.29.9", "v1.30.13", "v1.30.2"))
	require.NoError(t, err)
	assert.Contains(t, text, "has upstream's newest")
}

func TestThePrintedLinesMakeAMatrixThatLacksNothing(t *testing.T) {
	keda, nodes := repositoryWith(t, "2.9.3", "2.10.0", "2.10.1"), repositoryWith(t, "v1.30.13", "v1.31.9", "v1.31.10")
	text, err := describe(t.Context(), load(t, listed), keda, nodes)
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(text, -1)
	require.Len(t, blocks, 2, text)

	m := load(t, strings.Replace(listed, "keda:\n", blocks[1][1]+"keda:\n", 1)+blocks[0][1])
	digest, err := empty.Image.Digest()
	require.NoError(t, err)
	assert.Equal(t, matrix.Kubernetes{Minor: "1.31", Release: "1.31.10", NodeDigest: digest.String(), Packages: "1.31.10", Compile: true}, m.Kubernetes[1])
	assert.Len(t, m.KEDA, 3)
	text, err = describe(t.Context(), m, keda, nodes)
	require.NoError(t, err)
	assert.Contains(t, text, "has upstream's newest")
}

func TestANewerPatchNamesTheEntryToChange(t *testing.T) {
	text, err := describe(t.Context(), load(t, listed), repositoryWith(t, "2.4.1", "2.9.3"), repositoryWith(t, "v1.30.14"))
	require.NoError(t, err)
	assert.Contains(t, text, "entry of 2.4.0:\n    version: 2.4.1\n")
	assert.Contains(t, text, "entry of 1.30:\n    release: 1.30.14\n    nodeDigest: sha256:")
}

func TestARegistryThatTellsNothingIsNoAllClear(t *testing.T) {
	for _, keda := range []string{repositoryWith(t), repositoryWith(t, "main")} {
		_, err := describe(t.Context(), load(t, listed), keda, repositoryWith(t, "v1.30.13"))
		assert.ErrorContains(t, err, keda)
	}
}
