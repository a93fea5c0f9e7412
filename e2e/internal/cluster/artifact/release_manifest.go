package artifact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/keda-compat/keda-compat/matrix"
)

func (s *releaseSource) manifest(ctx context.Context, release matrix.KEDA) (string, error) {
	file := fmt.Sprintf("keda-%s.yaml", release.Version)
	address := s.mirrors.keda.JoinPath("v"+string(release.Version), file)
	dir, err := s.get(ctx, releaseEntry{
		name:           fmt.Sprintf("keda-%s-manifest", release.Version),
		title:          file,
		mirrorVariable: kedaURLVariable,
		fill: func(client *http.Client, dir, _ string) error {
			if _, err := downloadFile(ctx, client, address, filepath.Join(dir, file)); err != nil {
				return err
			}
			text, err := os.ReadFile(filepath.Join(dir, file))
			if err != nil {
				return err
			}
			if err := checkReleaseManifest(text, release); err != nil {
				return fmt.Errorf("%s is not the whole manifest of KEDA %s: %w", address.Redacted(), release.Version, err)
			}
			return nil
		},
	})
	return filepath.Join(dir, file), err
}

// checkReleaseManifest makes up for the checksum that KEDA does not publish. It notices an error
// page, another release, and a copy that lacks its end. It cannot notice a deliberate edit.
func checkReleaseManifest(text []byte, release matrix.KEDA) error {
	if !bytes.HasSuffix(text, []byte("\n")) {
		return errors.New("it ends in the middle of a line")
	}
	objects, err := kio.FromBytes(text)
	if err != nil {
		return err
	}
	var present []string
	for _, object := range objects {
		present = append(present, object.GetKind()+" "+object.GetName())
	}
	for _, object := range essentialObjects(release) {
		if !slices.Contains(present, object) {
			return fmt.Errorf("it lacks the %s", object)
		}
	}
	image := "/keda:" + string(release.Version)
	if !regexp.MustCompile(regexp.QuoteMeta(image) + `\b`).Match(text) {
		return fmt.Errorf("it names no image that ends in %s", image)
	}
	return nil
}

// essentialObjects includes the manifest's last object: the webhooks' or, before them, the APIService.
func essentialObjects(release matrix.KEDA) []string {
	objects := []string{"CustomResourceDefinition scaledobjects.keda.sh"}
	for _, component := range Components(release) {
		objects = append(objects, "Deployment "+component.Deployment())
	}
	objects = append(objects, "APIService v1beta1.external.metrics.k8s.io")
	if release.Programs.Webhooks != nil {
		objects = append(objects, "ValidatingWebhookConfiguration keda-admission")
	}
	return objects
}
