package files

import (
	"os"
	"path/filepath"

	"github.com/keda-compat/keda-compat/internal/filetree"
)

// Real returns the absolute path without links. A path that has none, such as the pipe of
// <(helm template), stays as it is.
func Real(path string) string {
	if entry := filetree.Resolve(path); entry.Err == nil {
		return entry.Real
	}
	return path
}

// Upwards returns a directory and those above it, as far as the root of its repository.
func Upwards(dir string) []string {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	if err == nil || filepath.Dir(dir) == dir {
		return []string{dir}
	}
	return append([]string{dir}, Upwards(filepath.Dir(dir))...)
}

// Within returns a path below a root. As in a repository, one that climbs past the root stays there.
func Within(root, path string) string { return filepath.Join(root, filepath.Clean("/"+path)) }
