package revision

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// git runs the user's own git in a directory. None of its calls here writes to their repository.
func git(dir string, env []string, args ...string) (string, error) {
	// Hooks and a file system monitor are programs of the user's. The other settings would leave files out, or write some of their own.
	settings := []string{"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.sparseCheckout=false", "core.splitIndex=false", "index.sparse=false", "submodule.recurse=false"}
	all := []string{"-C", dir}
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	command := exec.Command("git", append(all, args...)...)
	command.Env = append(append(os.Environ(), "GIT_LFS_SKIP_SMUDGE=1", "GIT_TERMINAL_PROMPT=0"), env...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil && complaints.Len() > 0 {
		err = errors.New(strings.Join(strings.Fields(complaints.String()), " "))
	}
	return strings.TrimSpace(string(output)), err
}

func directoryOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

func treeOf(name, dir string) (string, error) {
	return git(dir, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
}

func isRevision(name, path string) bool {
	_, err := treeOf(name, directoryOf(path))
	return err == nil
}

// checkOut writes a revision's files into a temporary directory, through an index of its own.
func checkOut(name string, paths []string) (*Base, error) {
	root, err := git(directoryOf(paths[0]), nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("--base %s is no directory, and git finds no repository for %s: %w", name, paths[0], err)
	}
	tree, err := treeOf(name, root)
	if err != nil {
		return nil, unknownRevision(name, root)
	}
	scratch, err := os.MkdirTemp("", "keda-compat-base-")
	if err != nil {
		return nil, err
	}
	// Deployers find their repository by its name and by its remotes, so the copy has the same.
	b := &Base{root: filepath.Join(files.Real(scratch), "tree", filepath.Base(root)), ownRoot: files.Real(root), scratch: scratch}
	if err := b.fill(tree, paths); err != nil {
		return nil, errors.Join(fmt.Errorf("--base %s: %w", name, err), b.Close())
	}
	return b, nil
}

func (b *Base) fill(tree string, paths []string) error {
	for _, path := range paths {
		if _, isInside := b.counterpart(path); !isInside {
			return fmt.Errorf("%s is outside the repository %s; check it by itself", path, b.ownRoot)
		}
	}
	index := []string{"GIT_INDEX_FILE=" + filepath.Join(b.scratch, "index")}
	if _, err := git(b.ownRoot, index, "read-tree", tree); err != nil {
		return err
	}
	if _, err := git(b.ownRoot, index, "checkout-index", "--all", "--prefix="+b.root+"/"); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(b.root, ".git"), 0o700); err != nil {
		return err
	}
	return os.Symlink(filepath.Join(b.ownRoot, ".git", "config"), filepath.Join(b.root, ".git", "config"))
}

var (
	commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)
	ancestor = regexp.MustCompile(`[~^]`)
)

// unknownRevision says what to fetch.
func unknownRevision(name, root string) error {
	answer, _ := git(root, nil, "rev-parse", "--is-shallow-repository") // A git that fails here has failed before.
	isShallow := answer == "true"
	clone, depth := "this repository", ""
	if isShallow {
		clone, depth = "this shallow clone", " --depth=1"
	}
	branch := strings.TrimPrefix(name, "origin/")
	fetch := fmt.Sprintf("git fetch%s origin %s:refs/remotes/origin/%[2]s", depth, branch)
	switch {
	case commitID.MatchString(name):
		fetch = fmt.Sprintf("git fetch%s origin %s", depth, name)
	case ancestor.MatchString(name) && isShallow:
		fetch = "git fetch --unshallow"
	case ancestor.MatchString(name):
		return fmt.Errorf("--base %s is neither a directory nor a revision in %s; name a commit that `git log` shows", name, clone)
	case branch == name:
		return fmt.Errorf("--base %s is neither a directory nor a revision in %s; if it is a branch, run `%s` and give --base origin/%s", name, clone, fetch, branch)
	}
	return fmt.Errorf("--base %s is neither a directory nor a revision in %s; fetch it with `%s`", name, clone, fetch)
}
