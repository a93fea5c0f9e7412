package artifact

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// imageUser is the user of KEDA's own images.
	imageUser     = 65532
	imageZones    = "/zoneinfo.zip"
	imageCABundle = "/etc/ssl/certs/ca-certificates.crt"
)

// KEDAImages implements Source. It also packs a checkout, whichever source is in use.
func (p Packages) KEDAImages(ctx context.Context, release matrix.KEDA) (KEDAImages, error) {
	programs, err := p.KEDAPrograms(ctx, release)
	if err != nil {
		return KEDAImages{}, err
	}
	reference := func(component Component) string {
		return fmt.Sprintf("keda-compat.invalid/%s:%s", component, strings.ReplaceAll(string(release.Version), "+", "-"))
	}
	var needed []string
	for component := range programs.Paths {
		needed = append(needed, string(component)+".tar")
	}
	entry := "images-" + filepath.Base(filepath.Dir(programs.Manifest))
	dir, err := p.Cache.Get(ctx, entry, fmt.Sprintf("packing KEDA %s into images", release.Version), func(dir, _ string) error {
		zones, err := p.TimeZones(ctx, release)
		if err != nil {
			return err
		}
		for component, program := range programs.Paths {
			image := Image{Reference: reference(component), Archive: filepath.Join(dir, string(component)+".tar")}
			if err := errors.Join(ctx.Err(), packProgram(image, program, imageEntrypoint(component), zones)); err != nil {
				return err
			}
		}
		return nil
	}, needed...)
	images := KEDAImages{Manifest: programs.Manifest, Images: map[Component]Image{}, Bumps: programs.Bumps}
	for component := range programs.Paths {
		images.Images[component] = Image{Reference: reference(component), Archive: filepath.Join(dir, string(component)+".tar")}
	}
	return images, err
}

// imageEntrypoint is where KEDA's manifest expects a component's program.
func imageEntrypoint(component Component) string {
	return map[Component]string{Operator: "/keda", Adapter: "/keda-adapter", Webhooks: "/keda-admission-webhooks"}[component]
}

// packProgram writes an image that holds a static program and Go's time-zone archive.
func packProgram(image Image, program, entrypoint, zones string) error {
	files := []imageFile{{entrypoint, program}, {imageZones, zones}}
	if exists(imageCABundle) {
		files = append(files, imageFile{imageCABundle, imageCABundle})
	}
	layer, err := programLayer(files)
	if err != nil {
		return err
	}
	packed, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{entrypoint}, WorkingDir: "/",
			User: fmt.Sprintf("%d:%d", imageUser, imageUser), Env: []string{"ZONEINFO=" + imageZones},
		},
	})
	if err != nil {
		return err
	}
	// The layer is not compressed, because the archive never crosses a network.
	if packed, err = mutate.AppendLayers(packed, static.NewLayer(layer, types.DockerUncompressedLayer)); err != nil {
		return err
	}
	tag, err := name.NewTag(image.Reference)
	if err != nil {
		return err
	}
	return tarball.WriteToFile(image.Archive, tag, packed)
}

// imageFile is a file's path in an image, and its path on this machine.
type imageFile struct{ inImage, onHost string }

func programLayer(files []imageFile) ([]byte, error) {
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	// Older adapters write their certificate to apiserver.local.config.
	for _, dir := range []string{"tmp/", "apiserver.local.config/"} {
		if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: dir, Mode: 0o755, Uid: imageUser, Gid: imageUser}); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		content, err := os.ReadFile(file.onHost)
		if err != nil {
			return nil, err
		}
		if err := archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(file.inImage, "/"), Mode: 0o755, Size: int64(len(content))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return layer.Bytes(), err
}
