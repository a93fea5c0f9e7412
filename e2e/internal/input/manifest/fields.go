package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/scenarios"
)

// field is one string or number of an object.
type field struct {
	// path holds the keys that lead to it. An item of a list is known by its name if it has one,
	// so that the path survives additions to the list.
	path []string
	// name is the field's key, or the name that goes with a `value` or with an argument.
	name string
	// section is the key above the name.
	section  string
	text     string
	isNumber bool
	set      func(text string)
}

// editable is an object whose fields can be changed.
type editable struct {
	original *scenarios.Object
	content  map[string]any
	fields   []field
	changed  bool
}

func edit(object *scenarios.Object) *editable {
	e := &editable{original: object, content: contentOf(object)}
	e.collect(e.content, field{}, nil)
	return e
}

func (e *editable) object() *scenarios.Object {
	if !e.changed {
		return e.original
	}
	return scenarioObject(typeMeta{e.original.APIVersion, e.original.Kind}, e.original.Name, e.content)
}

// collect adds the fields in a piece of decoded JSON, in a fixed order.
func (e *editable) collect(value any, at field, replace func(any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member := at.below(key)
			member.section, member.name = at.name, key
			if key == "value" && (at.name == "env" || at.name == "httpHeaders") {
				member.name = nameOf(value, "")
			}
			e.collect(value[key], member, func(changed any) { value[key] = changed })
		}
	case []any:
		for i, item := range value {
			member := at.below("[" + nameOf(item, strconv.Itoa(i)) + "]")
			if i > 0 && isFlag(value[i-1]) && !isFlag(item) {
				member.section, member.name = at.name, value[i-1].(string)
			}
			e.collect(item, member, func(changed any) { value[i] = changed })
		}
	case string:
		at.text = value
		e.add(at, func(text string) { replace(text) })
	case int64, float64:
		text, _ := json.Marshal(value) // It came from JSON.
		at.text, at.isNumber = string(text), true
		e.add(at, func(text string) { replace(json.Number(text)) })
	}
}

func (e *editable) add(f field, replace func(text string)) {
	f.set = func(text string) {
		if text != f.text {
			e.changed = true
			replace(text)
		}
	}
	e.fields = append(e.fields, f)
}

func (f field) below(key string) field {
	f.path = append(slices.Clip(f.path), key)
	return f
}

func (f field) isUnder(keys ...string) bool {
	return slices.ContainsFunc(f.path, func(key string) bool { return slices.Contains(keys, key) })
}

func nameOf(item any, otherwise string) string {
	members, _ := item.(map[string]any)
	name, isNamed := members["name"].(string)
	if !isNamed {
		return otherwise
	}
	return name
}

// isFlag reports whether an argument names the next one, as "--password" does.
func isFlag(item any) bool {
	text, _ := item.(string)
	return strings.HasPrefix(text, "-") && !strings.ContainsAny(text, "= ")
}
