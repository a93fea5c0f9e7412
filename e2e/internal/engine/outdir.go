package engine

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/keda-compat/keda-compat/matrix"
)

// These are what a run writes into --out. The last two hold a run that must not yet replace an earlier one.
const (
	resultsName    = "results.json"
	reportName     = "report.md"
	logsName       = "logs"
	unfinishedName = "results.unfinished.json"
	unfinishedDir  = "results.unfinished"
)

// outDir is the directory of --out. One run at a time writes there, and only over the tool's own files.
type outDir string

func (d outDir) path(name string) string { return filepath.Join(string(d), name) }

// claim makes the directory, and holds it until release or the end of the process.
func (d outDir) claim() (release func(), err error) {
	err = os.MkdirAll(string(d), 0o755)
	if err == nil {
		err = errors.Join(tryWriting(string(d)), tryWriting(d.path(logsName)))
	}
	if err != nil {
		return nil, fmt.Errorf("--out must be a directory that you can write to: %w", err)
	}
	// Locking the directory itself leaves no file behind.
	lock := flock.New(string(d), flock.SetFlag(os.O_RDONLY))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("--out must be a directory that can be locked: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("another run is writing to %s; wait for it, or give each run its own --out and merge them with `keda-compat report`", d)
	}
	return func() { _ = lock.Close() }, nil
}

// tryWriting writes one byte, so that a full disk shows too. A directory that does not exist yet passes.
func tryWriting(dir string) error {
	if isAbsent(dir) {
		return nil
	}
	file, err := os.CreateTemp(dir, ".keda-compat-")
	if err == nil {
		_, err = file.WriteString("\n")
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", dir, cause.Err)
	}
	return err
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func notOurs(path string) error {
	return fmt.Errorf("%s is not as keda-compat wrote it, and is never overwritten; move it away, or choose another --out", path)
}

// readResults returns nil if there is no such file.
func (d outDir) readResults(name string) (*matrix.Results, error) {
	if isAbsent(d.path(name)) {
		return nil, nil
	}
	results, err := matrix.ReadResults(d.path(name))
	if err != nil {
		return nil, errors.Join(notOurs(d.path(name)), err)
	}
	return results, nil
}

// digestPrefix starts the last line of a report. That line holds a digest of the text, which shows an edit.
const digestPrefix = "\n<!-- keda-compat wrote this page: "

func withDigest(page []byte) []byte {
	return fmt.Appendf(bytes.Clone(page), "%s%.6x -->\n", digestPrefix, sha256.Sum256(page))
}

// checkReport returns an error if writing the report would overwrite someone else's text.
func (d outDir) checkReport() error {
	path := d.path(reportName)
	if isAbsent(path) {
		return nil
	}
	text, _ := os.ReadFile(path) // A file that cannot be read has no digest, and so is refused below.
	end := bytes.LastIndex(text, []byte(digestPrefix))
	if end >= 0 && bytes.Equal(text, withDigest(text[:end])) {
		return nil
	}
	return notOurs(path)
}

func (d outDir) writeReport(page []byte) error {
	if err := d.checkReport(); err != nil {
		return err
	}
	return renameio.WriteFile(d.path(reportName), withDigest(page), 0o644, renameio.WithTempDir(string(d)))
}

// adoptUnfinished moves the logs of a run that has now finished to their place, file by file, so
// that whatever else is there stays.
func (d outDir) adoptUnfinished() error {
	if !isAbsent(d.path(unfinishedDir)) {
		err := fs.WalkDir(os.DirFS(d.path(unfinishedDir)), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir():
				return os.MkdirAll(d.path(name), 0o755)
			}
			return os.Rename(d.path(filepath.Join(unfinishedDir, name)), d.path(name))
		})
		if err != nil {
			return fmt.Errorf("moving the logs into place: %w", err)
		}
	}
	return errors.Join(os.RemoveAll(d.path(unfinishedDir)), os.RemoveAll(d.path(unfinishedName)))
}
