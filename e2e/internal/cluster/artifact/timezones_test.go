package artifact

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnImagesTimeZonesKeepTheirOldNames(t *testing.T) {
	var layer bytes.Buffer
	writer := tar.NewWriter(&layer)
	for _, header := range []tar.Header{
		{Name: "./usr/share/zoneinfo/US/Eastern", Typeflag: tar.TypeSymlink, Linkname: "../America/New_York"},
		{Name: "./usr/share/zoneinfo/posixrules", Typeflag: tar.TypeSymlink, Linkname: "US/Eastern"},
		{Name: "./usr/share/zoneinfo/localtime", Typeflag: tar.TypeSymlink, Linkname: "/etc/localtime"},
		{Name: "./usr/share/zoneinfo/America/New_York", Typeflag: tar.TypeReg, Size: 4},
		{Name: "./usr/share/zoneinfo/EST5EDT", Typeflag: tar.TypeLink, Linkname: "./usr/share/zoneinfo/America/New_York"},
		{Name: "./etc/passwd", Typeflag: tar.TypeReg, Size: 4},
	} {
		require.NoError(t, writer.WriteHeader(&header))
		_, err := writer.Write([]byte("TZif")[:header.Size])
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	image, err := mutate.AppendLayers(empty.Image, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), zonesFile)
	require.NoError(t, saveTimeZones(image, file))

	archive, err := zip.OpenReader(file)
	require.NoError(t, err)
	defer archive.Close()
	var names []string
	for _, entry := range archive.File {
		names = append(names, entry.Name)
		assert.Equal(t, zip.Store, entry.Method, "Go reads no other")
		assert.EqualValues(t, 4, entry.UncompressedSize64)
	}
	assert.Equal(t, []string{"America/New_York", "EST5EDT", "US/Eastern", "posixrules"}, names)
}
