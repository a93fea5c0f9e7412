// Package kedacheckout names a directory of KEDA's source, without writing to it.
package kedacheckout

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

	"github.com/Masterminds/semver/v3"
)

var (
	kedaModule     = regexp.MustCompile(`(?m)^module github\.com/kedacore/keda/v2\s*$`)
	releaseTag     = regexp.MustCompile(`(?m)^v(2\.\d+\.\d+)$`)
	releaseHeading = regexp.MustCompile(`(?m)^## v(2\.\d+\.\d+)`)
)

// Release returns the newest release that a checkout follows, and whether a tag leads to it.
// The changelog counts too: an archive has no tags, and a fork may have only old ones.
func Release(dir string) (release string, tagged bool, err error) {
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if !kedaModule.Match(goMod) {
		return "", false, fmt.Errorf("%s is not a checkout of KEDA 2: give the directory that holds KEDA's go.mod", dir)
	}
	var tags []byte
	if isRepository(dir) {
		tags, err = exec.Command("git", "-C", dir, "tag", "--no-column", "--merged", "HEAD").Output()
		if err != nil {
			return "", false, fmt.Errorf("reading the checkout %s: git tag: %w", dir, err)
		}
	}
	changelog, _ := os.ReadFile(filepath.Join(dir, "CHANGELOG.md"))
	releases := versionsIn(tags, releaseTag)
	tagged = len(releases) > 0
	releases = append(releases, versionsIn(changelog, releaseHeading)...)
	if len(releases) == 0 {
		return "", false, fmt.Errorf("neither a tag nor CHANGELOG.md tells which release %s follows; %s", dir, HowToGetTags)
	}
	return slices.MaxFunc(releases, (*semver.Version).Compare).String(), tagged, nil
}

// HowToGetTags is the way out for a checkout that no tag leads to.
const HowToGetTags = "run `git fetch --tags` there, with --unshallow if the clone is shallow"

func versionsIn(text []byte, pattern *regexp.Regexp) (versions []*semver.Version) {
	for _, match := range pattern.FindAllSubmatch(text, -1) {
		version, err := semver.NewVersion(string(match[1]))
		if err == nil {
			versions = append(versions, version)
		}
	}
	return versions
}

// isRepository keeps git from answering for a repository that merely encloses dir.
func isRepository(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// Revision is the commit of a clean checkout. Edits add a digest of the files, so that two
// different trees never share a version.
func Revision(dir string) (string, error) {
	var parts []string
	if isRepository(dir) {
		commit, err := exec.Command("git", "-C", dir, "rev-parse", "--short=12", "HEAD").Output()
		if err != nil {
			return "", fmt.Errorf("git rev-parse HEAD: %w", err)
		}
		parts = append(parts, strings.TrimSpace(string(commit)))
		if edits, err := exec.Command("git", "--no-optional-locks", "-C", dir, "status", "--porcelain").Output(); err == nil && len(edits) == 0 {
			return parts[0], nil
		}
	}
	digest := sha256.New()
	tree := os.DirFS(dir)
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
