package build

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// sourceFile is one that a kustomization is made from.
type sourceFile struct {
	data []byte
	// values is what the file counts towards the limits.
	values int
	// err keeps the file from kustomize. A syntax error does not, as a generator takes any text.
	err, syntax error
	objects     []writtenObject
}

// writtenObject is an object before kustomize has changed it.
type writtenObject struct {
	kind, name string
	line       int
}

// source reads a file once. It parses it before kustomize does, since kustomize sets no limits.
func (r *builder) source(path string) *sourceFile {
	entry := filetree.Resolve(path)
	switch {
	case r.sources[entry.Real] != nil:
		return r.sources[entry.Real]
	case entry.Err != nil:
		return &sourceFile{err: entry.Err}
	case !entry.Info.Mode().IsRegular():
		return &sourceFile{err: errors.New("this is no ordinary file")}
	}
	file := new(sourceFile)
	r.sources[entry.Real] = file
	file.data, file.err = files.Read(path)
	valuesBefore := r.sourceBudget.Values()
	file.syntax = r.sourceBudget.Parse(files.UTF8(file.data), func(root *yaml.Node) error {
		file.objects = append(file.objects, objectsWrittenIn(root)...)
		return cmp.Or(r.limitInline(root), document.CheckSpaces(root))
	})
	file.values = r.sourceBudget.Values() - valuesBefore
	if document.IsPastLimit(file.syntax) {
		file.err = file.syntax
	}
	return file
}

func objectsWrittenIn(root *yaml.Node) (objects []writtenObject) {
	for _, object := range append([]*yaml.Node{root}, yamlfile.Items(root, "items")...) {
		objects = append(objects, writtenObject{yamlfile.Text(object, "kind"), yamlfile.Text(object, "metadata", "name"), object.Line})
	}
	for kind, list := range map[string]string{document.Secret: "secretGenerator", document.ConfigMap: "configMapGenerator"} {
		for _, generator := range yamlfile.Items(root, list) {
			objects = append(objects, writtenObject{kind, yamlfile.Text(generator, "name"), generator.Line})
		}
	}
	return objects
}

// limitInline holds YAML inside a value, such as a patch, to the limits on aliases.
func (r *builder) limitInline(root *yaml.Node) error {
	if root.Kind == yaml.ScalarNode {
		return nil
	}
	for _, node := range yamlfile.All(root) {
		mayHaveAliases := strings.Contains(node.Value, "&") && strings.Contains(node.Value, "*") && strings.Contains(node.Value, ":")
		if !mayHaveAliases {
			continue
		}
		if err := r.sourceBudget.Parse([]byte(node.Value), r.limitInline); document.IsPastLimit(err) {
			return err
		}
	}
	return nil
}

// find returns the object that one of a build was made from. A build only adds to a name, so that
// is the one with the longest name that fits.
func (f *sourceFile) find(kind, name string) writtenObject {
	found := writtenObject{line: 1}
	for _, object := range f.objects {
		if object.kind == kind && strings.Contains(name, object.name) && len(object.name) > len(found.name) {
			found = object
		}
	}
	return found
}

// holdsObject is also true for a broken manifest, so that the build fails on it as Flux's would.
func (f *sourceFile) holdsObject() bool {
	isWhole := func(object writtenObject) bool { return object.kind != "" && object.name != "" }
	return slices.ContainsFunc(f.objects, isWhole) || f.syntax != nil && mayHoldObjects(f.data)
}
