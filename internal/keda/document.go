package keda

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Value is the JSON text of a field.
type Value string

// Absent is the Value of a field that is left out.
const Absent Value = ""

// ValueOf encodes a text, a number, or anything else that JSON can hold.
func ValueOf(content any) Value {
	encoded, _ := json.Marshal(content) // Callers pass only plain data, which always encodes.
	return Value(encoded)
}

// Text returns the value if it is a string.
func (v Value) Text() (text string, isText bool) {
	err := json.Unmarshal([]byte(v), &text)
	return text, err == nil
}

// Decode keeps numbers as they were written. It returns nil for Absent.
func (v Value) Decode() any {
	decoder := json.NewDecoder(strings.NewReader(string(v)))
	decoder.UseNumber()
	var content any
	_ = decoder.Decode(&content)
	return content
}

// Document is an object of any kind that is being edited. It keeps the fields that no view knows,
// and those of the wrong type, so that an edit changes nothing but what it names.
type Document struct{ root any }

// Edit starts from a copy of an object's JSON.
func Edit(object []byte) *Document { return &Document{Value(object).Decode()} }

// JSON returns the object as it is now.
func (d *Document) JSON() json.RawMessage { return json.RawMessage(ValueOf(d.root)) }

// Has reports whether a field is there, and is not null.
func (d *Document) Has(path Path) bool { return d.node(path) != nil }

// Get returns a field's value, or Absent.
func (d *Document) Get(path Path) Value {
	if !d.Has(path) {
		return Absent
	}
	return ValueOf(d.node(path))
}

// Text returns a field that is a string, and is empty for any other.
func (d *Document) Text(path Path) string {
	text, _ := d.node(path).(string)
	return text
}

// Set changes a field, and makes the blocks on the way to it. An index past the end of a list adds
// an item. Setting a field to Absent removes it.
func (d *Document) Set(path Path, to Value) {
	if to != Absent || d.Has(path) {
		d.root = replaced(d.root, path, to)
	}
}

// Children returns the paths directly below one, with the keys of a block in alphabetical order.
func (d *Document) Children(path Path) []Path {
	var children []Path
	switch node := d.node(path).(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			children = append(children, path.With(key))
		}
	case []any:
		for i := range node {
			children = append(children, path.With(strconv.Itoa(i)))
		}
	}
	return children
}

// Paths returns all the paths below one, each block before its fields.
func (d *Document) Paths(below Path) []Path {
	var paths []Path
	for _, child := range d.Children(below) {
		paths = append(paths, child)
		paths = append(paths, d.Paths(child)...)
	}
	return paths
}

// Triggers returns the path of each trigger of a ScaledObject or ScaledJob.
func (d *Document) Triggers() []Path { return d.Children(Path{"spec", "triggers"}) }

// TypeOf returns the type of the trigger at a path.
func (d *Document) TypeOf(trigger Path) string { return d.Text(trigger.With("type")) }

func (d *Document) node(path Path) any {
	node := d.root
	for _, element := range path {
		switch parent := node.(type) {
		case map[string]any:
			node = parent[element]
		case []any:
			index, isIndex := IndexOf(element)
			if !isIndex || index >= len(parent) {
				return nil
			}
			node = parent[index]
		default:
			return nil
		}
	}
	return node
}

func replaced(node any, path Path, to Value) any {
	if len(path) == 0 {
		return to.Decode()
	}
	removes := len(path) == 1 && to == Absent
	block, isBlock := node.(map[string]any)
	if index, isIndex := IndexOf(path[0]); isIndex && !isBlock {
		list, _ := node.([]any)
		switch {
		case removes:
			return slices.Delete(list, index, index+1)
		case index >= len(list):
			return append(list, replaced(nil, path[1:], to))
		}
		list[index] = replaced(list[index], path[1:], to)
		return list
	}
	if !isBlock {
		block = map[string]any{}
	}
	if removes {
		delete(block, path[0])
	} else {
		block[path[0]] = replaced(block[path[0]], path[1:], to)
	}
	return block
}
