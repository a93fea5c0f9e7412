package artifact

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/keda-compat/keda-compat/matrix"
)

// The machine's own time zones will not do for KEDA: newer distributions lack old names such as
// US/Eastern, which its images have.

const (
	zonesFile    = "zoneinfo.zip"
	zonesInImage = "usr/share/zoneinfo/"
	// maxLinks bounds a chain of links from one zone to another.
	maxLinks = 10
)

// TimeZones implements Source. They are those that come with Go, as in the images of this source.
func (p Packages) TimeZones(ctx context.Context, _ matrix.KEDA) (string, error) {
	dir, err := p.Cache.Get(ctx, "go-time-zones", "copying Go's time zones", func(dir, scratch string) error {
		root, err := runClient(ctx, scratch, nil, "go", "env", "GOROOT")
		if err != nil {
			return err
		}
		zones, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", zonesFile))
		return errors.Join(err, os.WriteFile(filepath.Join(dir, zonesFile), zones, 0o644))
	})
	return filepath.Join(dir, zonesFile), err
}

// TimeZones implements Source.
func (s *releaseSource) TimeZones(ctx context.Context, release matrix.KEDA) (string, error) {
	if release.Checkout != "" {
		return Packages{Cache: s.cache}.TimeZones(ctx, release)
	}
	return s.fromImage(ctx, release.Version, Operator, zonesFile, saveTimeZones)
}

// saveTimeZones stops at the first layer that has any, which spares the download of the program.
func saveTimeZones(image v1.Image, file string) error {
	layers, err := image.Layers()
	if err != nil {
		return err
	}
	var zones map[string][]byte
	for _, layer := range layers {
		zones, err = zonesIn(layer)
		if err != nil {
			return err
		}
		if len(zones) > 0 {
			break
		}
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(zones)) {
		// Go reads only an archive that is not compressed.
		entry, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return err
		}
		_, _ = entry.Write(zones[name]) // A buffer takes all.
	}
	return errors.Join(writer.Close(), os.WriteFile(file, archive.Bytes(), 0o644))
}

// zonesIn returns the time zones of a layer by name, with the content of each link's target.
func zonesIn(layer v1.Layer) (map[string][]byte, error) {
	content, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	zones := map[string][]byte{}
	links := map[string]string{}
	for reader := tar.NewReader(content); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		name, isZone := zoneAt(header.Name)
		switch {
		case !isZone:
		case header.Typeflag == tar.TypeReg:
			zones[name], err = io.ReadAll(reader)
		case header.Typeflag == tar.TypeLink, path.IsAbs(header.Linkname):
			links[name], _ = zoneAt(header.Linkname)
		case header.Typeflag == tar.TypeSymlink:
			links[name] = path.Join(path.Dir(name), header.Linkname)
		}
		if err != nil {
			return nil, err
		}
	}
	for range maxLinks {
		for name, target := range links {
			if zone, isKnown := zones[target]; isKnown {
				zones[name] = zone
			}
		}
	}
	// The layer's digest is checked only once all of it has been read.
	_, err = io.Copy(io.Discard, content)
	return zones, err
}

func zoneAt(pathInImage string) (name string, isZone bool) {
	return strings.CutPrefix(path.Clean("/"+pathInImage), "/"+zonesInImage)
}
