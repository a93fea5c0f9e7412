package build

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// StdinName stands for standard input in messages.
const StdinName = "stdin"

var (
	scalableName = regexp.MustCompile(`Scaled(Object|Job)`)
	holdsObjects = regexp.MustCompile(`kind"?: *"?(Scaled(Object|Job)|(Cluster)?TriggerAuthentication|Deployment|StatefulSet|Secret|ConfigMap)\b`)
	objectStart  = regexp.MustCompile(`apiVersion["']?[\s\x{a0}]*:`)
)

// mayHoldObjects tells manifests from other tools' files, which need not even be valid.
func mayHoldObjects(text []byte) bool {
	return objectStart.Match(text) && bytes.Contains(text, []byte("kind")) || scalableName.Match(text) || bytes.Contains(text, []byte("scaleTargetRef"))
}

func (r *builder) readStdin() *Bundle {
	b := r.newBundle(files.Plain, StdinName, "")
	data, err := r.Once.Read(files.Stdin)
	if err == nil {
		err = r.addText(b, b.Place, files.UTF8(data))
	}
	b.err = yamlfile.In(b.Place, err)
	return b
}

// readPlain reads a file. It is strict with one that the user named. One that was only found in a
// directory may be another tool's, and gives nil if it is passed over.
func (r *builder) readPlain(file files.Candidate) *Bundle {
	b := r.newBundle(files.Plain, file.Path, file.Real)
	budgetBefore := r.budget
	data, err := r.Once.Read(file.Path)
	text := files.UTF8(data)
	if err == nil && (file.IsNamed || mayHoldObjects(text)) {
		err = r.addText(b, b.Place, text)
	}
	b.err = yamlfile.In(b.Place, err)
	fault, _ := errors.AsType[*yamlfile.Error](b.err)
	switch {
	case file.IsNamed:
	case err == nil && b.Objects == nil:
		r.budget = budgetBefore
		r.LeftOut.Add(files.WithoutObjects, file.Path)
		return nil
	case document.IsPastLimit(err) && !holdsObjects.Match(text):
		r.budget = budgetBefore
		r.LeftOut.Add("files past a limit, with no sign of a Kubernetes object", file.Path)
		return nil
	case err != nil && fault.Message == document.UnrenderedTemplate:
		b = r.newBundle(files.Plain, file.Path, file.Real)
		b.giveUp(fmt.Sprintf("%s:%d", file.Path, fault.Line), scalableName.Match(text), "%v", fault)
	}
	return b
}

func (r *builder) addText(b *Bundle, file string, text []byte) error {
	text, firstMessage, err := r.budget.WithoutCapture(text)
	if err != nil {
		return err
	}
	if firstMessage > 0 {
		r.LeftOut.Add("lines that are a program's messages, from", fmt.Sprintf("%s:%d", file, firstMessage))
	}
	return r.budget.Parse(text, func(root *yaml.Node) error { return b.add(file, root) })
}
