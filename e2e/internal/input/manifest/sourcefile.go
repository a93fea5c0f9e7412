package manifest

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/filetree"
)

// sourceFile is one that a kustomization is made from.
type sourceFile struct {
	data   []byte
	values int
	// err keeps the file from kustomize. syntax does not, as a generator takes any text.
	err, syntax error
	objects     []writtenObject
}

// writtenObject is an object before kustomize has changed it.
type writtenObject struct {
	kind, name string
	line       int
}

// source reads a file once. It parses it first, since kustomize sets no limits.
func (r *reader) source(path string) *sourceFile {
	entry := filetree.Resolve(path)
	if known := r.sources[entry.Real]; known != nil {
		return known
	}
	file := &sourceFile{err: entry.Err}
	if file.err == nil && !entry.Info.Mode().IsRegular() {
		file.err = errors.New("this is no ordinary file")
	}
	if file.err != nil {
		return file
	}
	r.sources[entry.Real] = file
	file.data, file.err = readFile(path)
	before := r.sourced
	file.syntax = r.sourced.parse(textOf(file.data), func(root *yaml.Node) error {
		file.objects = append(file.objects, objectsWrittenIn(root)...)
		return cmp.Or(r.limitInline(root), oddSpaceAt(root, true))
	})
	file.values = r.sourced.parsed.values + r.sourced.aliased.values - before.parsed.values - before.aliased.values
	if isPastLimit(file.syntax) {
		file.err = file.syntax
	}
	return file
}

func objectsWrittenIn(root *yaml.Node) (objects []writtenObject) {
	for _, object := range append([]*yaml.Node{root}, items(root, "items")...) {
		objects = append(objects, writtenObject{scalar(object, "kind"), scalar(object, "metadata", "name"), object.Line})
	}
	for kind, list := range map[string]string{kindSecret: "secretGenerator", kindConfigMap: "configMapGenerator"} {
		for _, generator := range items(root, list) {
			objects = append(objects, writtenObject{kind, scalar(generator, "name"), generator.Line})
		}
	}
	return objects
}

// limitInline holds YAML inside a value, such as a patch, to the limits on aliases.
func (r *reader) limitInline(node *yaml.Node) error {
	if strings.Contains(node.Value, "&") && strings.Contains(node.Value, "*") && strings.Contains(node.Value, ":") {
		err := r.sourced.parse([]byte(node.Value), func(root *yaml.Node) error {
			if root.Kind == yaml.ScalarNode {
				return nil
			}
			return r.limitInline(root)
		})
		if isPastLimit(err) {
			return err
		}
	}
	for _, member := range node.Content {
		if err := r.limitInline(member); err != nil {
			return err
		}
	}
	return nil
}

// find returns the object that one of a build was made from. A build only adds to a name.
func (f *sourceFile) find(kind, name string) writtenObject {
	found := writtenObject{line: 1}
	for _, object := range f.objects {
		if object.kind == kind && strings.Contains(name, object.name) && len(object.name) > len(found.name) {
			found = object
		}
	}
	return found
}
