package vary

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/scenarios"
)

// Path leads to a field. An element that is a number stands for that item of a list.
type Path []string

func pathOf(dotted string) Path { return strings.Split(dotted, ".") }

func (p Path) with(elements ...string) Path { return slices.Concat(p, elements) }

func (p Path) last() string { return p[len(p)-1] }

func (p Path) hasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

func indexOf(element string) (index int, isIndex bool) {
	index, err := strconv.Atoi(element)
	return index, err == nil
}

// String reads spec.triggers[0].type.
func (p Path) String() string { return p.format("[%s]") }

// inSchema reads spec.triggers[].type.
func (p Path) inSchema() string { return p.format("[%.0s]") }

func (p Path) format(index string) string {
	var text strings.Builder
	for _, element := range p {
		if _, isIndex := indexOf(element); isIndex {
			fmt.Fprintf(&text, index, element)
		} else {
			text.WriteString("." + element)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// value is JSON text. The empty one is a field that is left out.
type value string

const absent value = ""

func jsonOf(content any) value {
	encoded, _ := json.Marshal(content) // It is a string, or came from JSON.
	return value(encoded)
}

func (v value) text() (text string, isText bool) {
	err := json.Unmarshal([]byte(v), &text)
	return text, err == nil
}

func (v value) decode() (content any) {
	decoder := json.NewDecoder(bytes.NewReader([]byte(v)))
	decoder.UseNumber()
	_ = decoder.Decode(&content) // Only absent fails, and is nil.
	return content
}

// document is an object that is being edited. It has no type, as the fields are those of the
// release under test.
type document struct {
	reference scenarios.Reference
	root      any
}

func documentOf(object *scenarios.Object) *document {
	return &document{object.Reference, value(object.JSON).decode()}
}

func (d *document) object() *scenarios.Object {
	return &scenarios.Object{Reference: d.reference, JSON: json.RawMessage(jsonOf(d.root))}
}

func (d *document) node(path Path) any {
	node := d.root
	for _, element := range path {
		index, isIndex := indexOf(element)
		switch parent := node.(type) {
		case map[string]any:
			node = parent[element]
		case []any:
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

func (d *document) has(path Path) bool { return d.node(path) != nil }

func (d *document) get(path Path) value {
	if !d.has(path) {
		return absent
	}
	return jsonOf(d.node(path))
}

func (d *document) text(path Path) string {
	text, _ := d.node(path).(string)
	return text
}

// set makes the blocks on the way. An index past the end of a list adds an item.
func (d *document) set(path Path, to value) {
	if to != absent || d.has(path) {
		d.root = replaced(d.root, path, to)
	}
}

func replaced(node any, path Path, to value) any {
	if len(path) == 0 {
		return to.decode()
	}
	removes := len(path) == 1 && to == absent
	block, isBlock := node.(map[string]any)
	if index, isIndex := indexOf(path[0]); isIndex && !isBlock {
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

// children returns the paths directly below one, in order.
func (d *document) children(path Path) (paths []Path) {
	switch node := d.node(path).(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			paths = append(paths, path.with(key))
		}
	case []any:
		for i := range node {
			paths = append(paths, path.with(strconv.Itoa(i)))
		}
	}
	return paths
}

// paths returns all below one, each block before its fields.
func (d *document) paths(below Path) (paths []Path) {
	for _, child := range d.children(below) {
		paths = append(append(paths, child), d.paths(child)...)
	}
	return paths
}

var triggersPath = pathOf("spec.triggers")

// triggerDepth is the length of a trigger's own path.
const triggerDepth = 3

func (d *document) triggers() []Path { return d.children(triggersPath) }

func (d *document) typeOf(trigger Path) string { return d.text(trigger.with("type")) }
