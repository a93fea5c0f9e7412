// Package manifest reads a user's own manifests and turns each ScaledObject and ScaledJob into a
// self-contained scenario.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keda-compat/keda-compat/e2e/internal/redact"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	maxBytes     = 64 << 20
	maxScalables = 5000

	stdinName = "stdin"
)

// Input is the manifests that were read.
type Input struct {
	subjects []Subject
	redactor *redact.Redactor
}

// Subjects returns one subject for each ScaledObject and ScaledJob, in the input's order.
func (in *Input) Subjects() []Subject { return in.subjects }

// Redactor hides what the subjects hold for secrets. It is for output: decide nothing on its text.
func (in *Input) Redactor() *redact.Redactor { return in.redactor }

// Read reads files, directories and, for "-", stdin. Every error is the input's fault.
func Read(paths []string, stdin io.Reader, secrets Secrets) (*Input, error) {
	r := &reader{inventory: newInventory()}
	for _, path := range paths {
		if err := r.readPath(path, stdin); err != nil {
			return nil, err
		}
	}
	if len(r.inventory.scalables) == 0 {
		return nil, r.nothingToCheck(paths)
	}
	subjects, err := plan(r.inventory)
	if err != nil {
		return nil, err
	}
	redactor := protect(subjects, r.inventory.uses(), secrets)
	// A KEDA with the real secrets may reach real servers, which must get nothing made up.
	if secrets == DisguisedSecrets {
		for i := range subjects {
			subjects[i].MadeUp = makeUp(subjects[i])
		}
	}
	return &Input{subjects: subjects, redactor: redactor}, nil
}

// reader fills an inventory, and holds all of the input to one set of limits.
type reader struct {
	inventory *inventory
	bytes     int64
	aliased   size
}

func (r *reader) readPath(path string, stdin io.Reader) error {
	if path == "-" {
		text, err := r.text(stdin)
		if err == nil {
			err = r.parse(stdinName, text)
		}
		return yamlfile.In(stdinName, err)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return r.readDirectory(path)
	}
	text, err := r.fileText(path)
	if err == nil {
		err = r.parse(path, text)
	}
	return yamlfile.In(path, err)
}

var (
	manifestName     = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)
	mentionsManifest = regexp.MustCompile(`apiVersion|Scaled(Object|Job)|scaleTargetRef`)
)

func (r *reader) readDirectory(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		if err != nil {
			return yamlfile.In(path, withoutPath(err))
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if hidden || !manifestName.MatchString(name) {
			return nil
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil
		}
		text, err := r.fileText(path)
		// Other tools' files need not even be valid.
		if err == nil && mentionsManifest.Match(text) {
			err = r.parse(path, text)
		}
		return yamlfile.In(path, err)
	})
}

func (r *reader) fileText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer func() { _ = file.Close() }()
	return r.text(file)
}

func (r *reader) text(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxBytes-r.bytes+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if r.bytes += int64(len(data)); r.bytes > maxBytes {
		return nil, fmt.Errorf("the input is larger than the limit of %d MiB; check it in parts, such as one namespace at a time", maxBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	// Files that were joined with cat keep their byte-order marks.
	return bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n")), err
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func (r *reader) nothingToCheck(paths []string) error {
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i] = path; path == "-" {
			names[i] = stdinName
		}
	}
	found := "no Kubernetes object; give manifests in YAML or JSON, such as the output of `kubectl get scaledobjects -A -o yaml` or `helm template`"
	if count := len(r.inventory.documents); count > 0 {
		found = fmt.Sprintf("no ScaledObject or ScaledJob among %d object(s); add the files that hold them, or the chart's values that turn them on", count)
	}
	return fmt.Errorf("%s: nothing to check: %s", strings.Join(names, ", "), found)
}
