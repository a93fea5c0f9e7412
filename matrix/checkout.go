package matrix

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/keda-compat/keda-compat/internal/kedacheckout"
)

// isCheckout tells a directory from the other things that --keda takes.
func isCheckout(term string) bool {
	if term == "all" || term == "newest" || versionSyntax.MatchString(term) || rangeSyntax.MatchString(term) {
		return false
	}
	_, err := os.Stat(term)
	return err == nil || strings.ContainsRune(term, filepath.Separator)
}

// checkout describes a directory of KEDA's source. Its version is the last release that it follows,
// plus its commit. It runs with the flags of the nearest listed release.
func (m *Matrix) checkout(path string) (KEDA, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return KEDA{}, err
	}
	followed, _, err := kedacheckout.Release(path)
	if err != nil {
		return KEDA{}, err
	}
	base := Version(followed)
	nearest := m.KEDA[0]
	for _, release := range m.KEDA {
		if release.Version.Minor().Compare(base.Minor()) <= 0 {
			nearest = release
		}
	}
	revision, err := kedacheckout.Revision(dir)
	if err != nil {
		return KEDA{}, fmt.Errorf("reading the checkout %s: %w", path, err)
	}
	return KEDA{Version: base + "+" + Version(revision), Programs: nearest.Programs, Bumps: nearest.Bumps, Checkout: dir}, nil
}
