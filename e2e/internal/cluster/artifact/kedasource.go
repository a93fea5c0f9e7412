package artifact

import (
	"context"
	"os"

	"github.com/keda-compat/keda-compat/matrix"
)

// KEDASource returns the directory of a release's source: a checkout, or its place in the go
// command's module cache.
func KEDASource(ctx context.Context, release matrix.KEDA) (string, error) {
	if release.Checkout != "" {
		return release.Checkout, nil
	}
	scratch, err := os.MkdirTemp("", "keda-compat-module-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	module, err := downloadModule(ctx, scratch, kedaModulePath, "v"+string(release.Version))
	return module.Dir, err
}
