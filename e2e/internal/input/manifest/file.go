package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const stdinName = "stdin"

var (
	scalableName = regexp.MustCompile(`Scaled(Object|Job)`)
	holdsObjects = regexp.MustCompile(`kind"?: *"?(Scaled(Object|Job)|(Cluster)?TriggerAuthentication|Deployment|StatefulSet|Secret|ConfigMap)\b`)
	objectStart  = regexp.MustCompile(`apiVersion["']?[\s\x{a0}]*:`)
)

// readBounded reads one byte past the limit, which is enough for the budget to refuse the text.
func readBounded(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxBytes+1))
	return data, withoutPath(err)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	return readBounded(file)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// textOf returns UTF-8. What is past the limit stays as it is, and so stays past it.
func textOf(data []byte) []byte {
	if len(data) > maxBytes {
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // Bad bytes are replaced.
	// Files that were joined with cat keep their byte-order marks.
	return bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))
}

// mayHoldObjects tells manifests from other tools' files, which need not even be valid.
func mayHoldObjects(text []byte) bool {
	return objectStart.Match(text) && bytes.Contains(text, []byte("kind")) || scalableName.Match(text) || bytes.Contains(text, []byte("scaleTargetRef"))
}

// addText adds the objects of a file or of stdin.
func (r *reader) addText(b *bundle, text []byte) error {
	trial := r.budget
	if err := trial.spend(text); err != nil {
		return err
	}
	text, firstMessage, err := withoutCapture(text)
	if firstMessage > 0 {
		r.leftOut.add("lines that are a program's messages, from", fmt.Sprintf("%s:%d", b.place, firstMessage))
	}
	if err != nil {
		return err
	}
	return r.parse(text, func(root *yaml.Node) error { return b.add(b.place, root, typeMeta{}) })
}

func (r *reader) readStdin() *bundle {
	b := r.newBundle(plainFile, stdinName, "")
	data, err := readBounded(r.Stdin)
	if err == nil {
		err = r.addText(b, textOf(data))
	}
	b.err = yamlfile.In(b.place, err)
	return b
}

// readPlain reads a file. It returns nil for one that was only found, and is passed over.
func (r *reader) readPlain(file candidate) *bundle {
	b := r.newBundle(plainFile, file.Path, file.Real)
	data, err := readFile(file.Path)
	text, before := textOf(data), r.budget
	if err == nil && (file.isNamed || mayHoldObjects(text)) {
		err = r.addText(b, text)
	}
	b.err = yamlfile.In(b.place, err)
	fault, _ := errors.AsType[*yamlfile.Error](b.err)
	switch {
	case file.isNamed:
	case err == nil && b.documents == nil:
		r.budget = before
		r.leftOut.add("files without a Kubernetes object", file.Path)
		return nil
	case isPastLimit(err) && !holdsObjects.Match(text):
		r.budget = before
		r.leftOut.add("files past a limit, with no sign of a Kubernetes object", file.Path)
		return nil
	case err != nil && fault.Message == unrenderedTemplate:
		b = r.newBundle(plainFile, file.Path, file.Real)
		b.giveUp(fmt.Sprintf("%s:%d", file.Path, fault.Line), scalableName.Match(text), "%v", fault)
	}
	return b
}
