// Package yamlfile reads the YAML that users write, keeping line numbers for error messages.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxBytes limits a scenario or matrix file.
const MaxBytes = 1 << 20

// Decode fills the struct that into points to from a file of one document, and returns the
// document. A key that the struct lacks is an error.
func Decode(data []byte, into any) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	root, err := onlyDocument(data)
	if err != nil {
		return nil, err
	}
	if err := Expand(root); err != nil {
		return nil, err
	}
	if err := checkShape(root, reflect.TypeOf(into), "the file"); err != nil {
		return nil, err
	}
	return root, root.Decode(into)
}

func onlyDocument(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case document.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, At(document.Content[0], "a second YAML document starts here; keep one document in each file")
		default:
			root = document.Content[0]
		}
	}
}

// checkShape words faults in the user's terms; the library's own messages name Go types.
func checkShape(node *yaml.Node, t reflect.Type, name string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if node.ShortTag() == "!!null" || reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return nil
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		if node.Kind != yaml.MappingNode {
			return At(node, "%s must hold `key: value` pairs", name)
		}
		if t.Kind() == reflect.Struct {
			return checkKeys(node, t)
		}
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			return At(node, "%s must be a list: start each item with \"- \"", name)
		}
		for _, item := range node.Content {
			if err := checkShape(item, t.Elem(), "each item of "+name); err != nil {
				return err
			}
		}
	default:
		if node.Kind != yaml.ScalarNode || node.Decode(reflect.New(t).Interface()) != nil {
			return At(node, "%s must be %s", name, scalarName(t.Kind()))
		}
	}
	return nil
}

func scalarName(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "text; put it in quotes"
	case reflect.Bool:
		return "true or false"
	}
	return "a number"
}

func checkKeys(node *yaml.Node, t reflect.Type) error {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			fields[key] = field.Type
		}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		fieldType, known := fields[key.Value]
		if key.ShortTag() == "!!merge" {
			fieldType, known = t, true
		}
		if !known {
			return At(key, "unknown key %q; the keys here are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		if err := checkShape(value, fieldType, key.Value); err != nil {
			return err
		}
	}
	return nil
}

// Find follows mapping keys (strings) and list indexes (ints), and returns the deepest node
// that exists, so that an error about a missing key points at its parent.
func Find(node *yaml.Node, path ...any) *yaml.Node {
	for _, element := range path {
		var next *yaml.Node
		switch element := element.(type) {
		case int:
			if node.Kind == yaml.SequenceNode && element < len(node.Content) {
				next = node.Content[element]
			}
		case string:
			for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
				if node.Content[i].Value == element {
					next = node.Content[i+1]
				}
			}
		}
		if next == nil {
			break
		}
		node = next
	}
	return node
}
