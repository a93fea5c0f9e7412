package artifact

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/keda-compat/keda-compat/matrix"
)

// KEDAPrograms implements Source. KEDA builds its images on distroless/static, which has no C
// library, so each entrypoint runs without the rest of its image.
func (s *releaseSource) KEDAPrograms(ctx context.Context, release matrix.KEDA) (KEDAPrograms, error) {
	if release.Checkout != "" {
		return Packages{Cache: s.cache}.KEDAPrograms(ctx, release)
	}
	manifest, err := s.manifest(ctx, release)
	if err != nil {
		return KEDAPrograms{}, err
	}
	programs := KEDAPrograms{Manifest: manifest, Paths: map[Component]string{}}
	for _, component := range Components(release) {
		if programs.Paths[component], err = s.fromImage(ctx, release.Version, component, string(component), saveEntrypoint); err != nil {
			return KEDAPrograms{}, err
		}
	}
	return programs, nil
}

// KEDAImages implements Source. The images keep their official names, which the manifest uses.
func (s *releaseSource) KEDAImages(ctx context.Context, release matrix.KEDA) (KEDAImages, error) {
	if release.Checkout != "" {
		return Packages{Cache: s.cache}.KEDAImages(ctx, release)
	}
	manifest, err := s.manifest(ctx, release)
	if err != nil {
		return KEDAImages{}, err
	}
	images := KEDAImages{Manifest: manifest, Images: map[Component]Image{}}
	for _, component := range Components(release) {
		tag, err := name.NewTag(fmt.Sprintf("%s/%s:%s", officialKEDARegistry, officialRepository(component), release.Version))
		if err != nil {
			return KEDAImages{}, err
		}
		archive, err := s.fromImage(ctx, release.Version, component, string(component)+".tar",
			func(image v1.Image, file string) error { return tarball.WriteToFile(file, tag, image) })
		if err != nil {
			return KEDAImages{}, err
		}
		images.Images[component] = Image{Reference: tag.String(), Archive: archive}
	}
	return images, nil
}

// fromImage returns the path of a cached file that save makes from a component's image.
func (s *releaseSource) fromImage(ctx context.Context, version matrix.Version, component Component, file string, save func(image v1.Image, file string) error) (string, error) {
	tag, err := s.mirrors.kedaImage(component, string(version))
	if err != nil {
		return "", err
	}
	dir, err := s.get(ctx, releaseEntry{
		name:           fmt.Sprintf("keda-%s-%s-%s", version, s.arch, file),
		title:          tag.String(),
		mirrorVariable: kedaRegistryVariable,
		fill: func(client *http.Client, dir, _ string) error {
			image, err := s.pull(ctx, client, tag)
			if err != nil {
				return err
			}
			return save(image, filepath.Join(dir, file))
		},
	})
	return filepath.Join(dir, file), err
}

// pull is anonymous: it is given no keychain, so the user's credentials are never read.
func (s *releaseSource) pull(ctx context.Context, client *http.Client, tag name.Tag) (v1.Image, error) {
	image, err := remote.Image(tag,
		remote.WithContext(ctx),
		remote.WithPlatform(v1.Platform{OS: "linux", Architecture: s.arch}),
		remote.WithTransport(client.Transport),
		// The client's transport already retries.
		remote.WithRetryBackoff(remote.Backoff{Steps: 1}))
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	// A tag that names one image, as before KEDA 2.7, is served whichever platform was asked for.
	if config.Architecture != s.arch {
		return nil, fmt.Errorf("the image is built for %s only, and this machine is %s", config.Architecture, s.arch)
	}
	return image, nil
}

func saveEntrypoint(image v1.Image, file string) error {
	config, err := image.ConfigFile()
	if err != nil {
		return err
	}
	if len(config.Config.Entrypoint) == 0 {
		return errors.New("the image has no entrypoint")
	}
	files := mutate.Extract(image)
	defer files.Close()
	return extractProgram(files, config.Config.Entrypoint[0], file)
}
