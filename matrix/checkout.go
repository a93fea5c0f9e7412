package matrix

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func isCheckout(term string) bool {
	if term == "all" || term == "newest" || versionSyntax.MatchString(term) || rangeSyntax.MatchString(term) {
		return false
	}
	_, err := os.Stat(term)
	return err == nil || strings.ContainsRune(term, filepath.Separator)
}

var (
	kedaModule     = regexp.MustCompile(`(?m)^module github\.com/kedacore/keda/v2\s*$`)
	releaseHeading = regexp.MustCompile(`(?m)^## v(2\.\d+\.\d+)`)
)

// checkout describes a directory of KEDA's source. Its version is the last release in its
// changelog, plus its commit. It runs with the flags of the nearest listed release.
func (m *Matrix) checkout(path string) (KEDA, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return KEDA{}, err
	}
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	changelog, _ := os.ReadFile(filepath.Join(dir, "CHANGELOG.md"))
	heading := releaseHeading.FindSubmatch(changelog)
	if !kedaModule.Match(goMod) || heading == nil {
		return KEDA{}, fmt.Errorf("%s is not a checkout of KEDA 2: give the directory that holds KEDA's go.mod and CHANGELOG.md", path)
	}
	base := Version(heading[1])
	nearest := m.KEDA[0]
	for _, release := range m.KEDA {
		if release.Version.Minor().Compare(base.Minor()) <= 0 {
			nearest = release
		}
	}
	revision, err := revisionOf(dir)
	if err != nil {
		return KEDA{}, fmt.Errorf("reading the checkout %s: %w", path, err)
	}
	return KEDA{Version: base + "+" + Version(revision), Programs: nearest.Programs, Bumps: nearest.Bumps, Checkout: dir}, nil
}

// revisionOf is the commit of a clean checkout. Edits add a digest of the files, so that two
// different trees never share a version.
func revisionOf(dir string) (string, error) {
	var parts []string
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		commit, err := exec.Command("git", "-C", dir, "rev-parse", "--short=12", "HEAD").Output()
		if err != nil {
			return "", fmt.Errorf("git rev-parse HEAD: %w", err)
		}
		parts = append(parts, strings.TrimSpace(string(commit)))
		if edits, err := exec.Command("git", "--no-optional-locks", "-C", dir, "status", "--porcelain").Output(); err == nil && len(edits) == 0 {
			return parts[0], nil
		}
	}
	digest, tree := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin"}, path):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(tree, path)
		fmt.Fprintf(digest, "%q %d\n%s", path, len(content), content)
		return err
	})
	return strings.Join(append(parts, fmt.Sprintf("edited-%x", digest.Sum(nil)[:4])), "."), err
}
