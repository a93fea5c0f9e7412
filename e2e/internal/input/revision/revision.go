// Package revision lays out the base of `check --base`: a Git revision, or another directory.
package revision

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// Base is the counterpart of the user's files.
type Base struct {
	// root stands for ownRoot. Both are absolute.
	root, ownRoot string
	// scratch is the temporary directory that holds a revision, if any.
	scratch string
	// spellings holds pairs of a path in the base and the user's name for its counterpart.
	spellings []string
}

// Open takes a name for a directory or a file if there is one, and otherwise for a revision of the
// repository that holds the paths. The caller must call Close.
func Open(name string, paths []string) (*Base, error) {
	for _, path := range paths {
		if path == files.Stdin {
			return nil, errors.New("--base compares files, and standard input has no counterpart; save both versions, and give --base the older one")
		}
	}
	if _, err := os.Stat(name); err != nil {
		return checkOut(name, paths)
	}
	if isRevision(name, paths[0]) {
		return nil, fmt.Errorf("--base %s is both a directory and a revision; write ./%[1]s for the one, or %[1]s^0 for the other", name)
	}
	// The directory stands for the current one if it has the same paths. Otherwise it stands for the only path.
	b := &Base{root: files.Real(name), ownRoot: files.Real(".")}
	if len(b.Counterparts(paths)) > 0 && !b.isOwn(paths[0]) {
		return b, nil
	}
	if len(paths) > 1 {
		return nil, fmt.Errorf("--base %s has none of the paths to check; give the directory that stands for the current one", name)
	}
	return &Base{root: b.root, ownRoot: files.Real(paths[0])}, nil
}

// isOwn reports whether a path would be compared with itself, as in `check new --base .`.
func (b *Base) isOwn(path string) bool {
	counterpart, _ := b.counterpart(path)
	return counterpart == files.Real(path)
}

// counterpart returns false for a path outside the root.
func (b *Base) counterpart(path string) (string, bool) {
	below, err := filepath.Rel(b.ownRoot, files.Real(path))
	return filepath.Join(b.root, below), err == nil && filepath.IsLocal(below)
}

// Counterparts returns those of the paths that the base has.
func (b *Base) Counterparts(paths []string) (found []string) {
	for _, path := range paths {
		counterpart, isInside := b.counterpart(path)
		if _, err := os.Stat(counterpart); isInside && err == nil {
			found = append(found, counterpart)
			b.spell(counterpart, filepath.Clean(path))
		}
	}
	return found
}

// CounterpartOrSame is for a file, such as one of values, that serves both sides if the base lacks it.
func (b *Base) CounterpartOrSame(path string) string {
	if found := b.Counterparts([]string{path}); found != nil {
		return found[0]
	}
	return path
}

func (b *Base) spell(counterpart, own string) {
	if own == "." {
		b.spellings = append(b.spellings, counterpart+"/", "")
	}
	b.spellings = append(b.spellings, counterpart, own)
}

// AsInInput names the base's files in a text as the user names their own.
func (b *Base) AsInInput(text string) string {
	text = strings.NewReplacer(b.spellings...).Replace(text)
	// What a kustomization includes may lie outside the paths.
	root, _ := filepath.Rel(files.Real("."), b.ownRoot) // Both are absolute.
	return strings.ReplaceAll(text, b.root+"/", strings.TrimPrefix(root+"/", "./"))
}

// Close removes what Open has made.
func (b *Base) Close() error { return os.RemoveAll(b.scratch) }
