package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits the size of the whole input.
const MaxBytes = 64 << 20

// Read is ReadAll for a path. Its error leaves out the path, which the caller names in the user's way.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	return ReadAll(file)
}

// ReadAll stops one byte past MaxBytes, which is enough for the parser to refuse the text.
func ReadAll(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	return data, withoutPath(err)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// UTF8 converts a file's content by its byte-order mark. Content that is past MaxBytes stays as it
// is, so that a file which was cut short cannot shrink to below the limit.
func UTF8(data []byte) []byte {
	if len(data) > MaxBytes {
		return data
	}
	// The decoder replaces bad bytes, and so never fails.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	// Files that were joined with cat keep their byte-order marks.
	return bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))
}

// Once remembers what can be read only once: standard input, and a pipe such as <(helm template).
type Once struct {
	stdin io.Reader
	read  map[string][]byte
}

// NewOnce has read nothing yet.
func NewOnce(stdin io.Reader) *Once { return &Once{stdin: stdin, read: map[string][]byte{}} }

// Read is the package's Read, and also takes Stdin.
func (o *Once) Read(path string) (data []byte, err error) {
	if data, wasRead := o.read[path]; wasRead {
		return data, nil
	}
	if path == Stdin {
		data, err = ReadAll(o.stdin)
	} else {
		data, err = Read(path)
	}
	if info, statErr := os.Stat(path); err == nil && (statErr != nil || !info.Mode().IsRegular()) {
		o.read[path] = data
	}
	return data, err
}
