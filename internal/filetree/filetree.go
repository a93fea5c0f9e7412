// Package filetree walks a directory as its user sees it, through symbolic links.
package filetree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrDanglingLink is the Err of a link that leads to nothing.
var ErrDanglingLink = errors.New("a link to nothing")

// Entry is a file or a directory.
type Entry struct {
	// Path starts with the root as it was given.
	Path string
	// Real is absolute and has no links, so it is equal for two ways to one file.
	Real string
	// Info describes what a link leads to.
	Info fs.FileInfo
	// Err says why the entry cannot be read, without its path. Only Path is then set.
	Err error
}

// Walk calls visit for root and all below it. It follows links, also out of the tree, and enters
// each directory once. Links come after all else, so that a directory has its own name if it can.
//
// visit may return fs.SkipDir to stay out of a directory. Any other error ends the walk. A
// directory that cannot be listed is visited a second time, with Err.
func Walk(root string, visit func(Entry) error) error {
	w := walker{visit: visit, entered: map[string]bool{}, links: []string{root}}
	for i := 0; i < len(w.links); i++ {
		if err := w.walk(Resolve(w.links[i])); err != nil {
			return err
		}
	}
	return nil
}

// Resolve describes one path.
func Resolve(path string) Entry {
	info, err := os.Stat(path)
	if err != nil {
		if _, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
			err = ErrDanglingLink
		}
		return failed(path, err)
	}
	// Links are resolved first, because Abs would take a ".." back over one.
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil && !filepath.IsAbs(resolved) {
		var here string
		here, err = workingDirectory()
		resolved = filepath.Join(here, resolved)
	}
	if err != nil {
		return failed(path, err)
	}
	return Entry{Path: path, Real: resolved, Info: info}
}

func workingDirectory() (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(here)
}

func failed(path string, err error) Entry {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Entry{Path: path, Err: err}
}

type walker struct {
	visit   func(Entry) error
	entered map[string]bool
	links   []string
}

func (w *walker) walk(entry Entry) error {
	if w.entered[entry.Real] {
		return nil
	}
	err := w.visit(entry)
	if errors.Is(err, fs.SkipDir) {
		return nil
	}
	if err != nil || entry.Err != nil || !entry.Info.IsDir() {
		return err
	}
	w.entered[entry.Real] = true
	members, err := os.ReadDir(entry.Real)
	if err != nil {
		return w.walk(failed(entry.Path, err))
	}
	for _, member := range members {
		path := filepath.Join(entry.Path, member.Name())
		if member.Type()&fs.ModeSymlink != 0 {
			w.links = append(w.links, path)
			continue
		}
		info, err := member.Info()
		next := Entry{Path: path, Real: filepath.Join(entry.Real, member.Name()), Info: info}
		if err != nil {
			next = failed(path, err)
		}
		if err := w.walk(next); err != nil {
			return err
		}
	}
	return nil
}
