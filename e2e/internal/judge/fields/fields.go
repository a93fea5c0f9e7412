// Package fields compares JSON documents field by field.
package fields

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Leaves maps the path of every scalar in a JSON document to its JSON text.
func Leaves(root string, document []byte) map[string]string {
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for key, child := range value {
				walk(strings.TrimPrefix(path+"."+key, "."), child)
			}
		case []any:
			for i, child := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), child)
			}
		default:
			text, _ := json.Marshal(value)
			found[path] = string(text)
		}
	}
	var value any
	if json.Unmarshal(document, &value) == nil {
		walk(root, value)
	}
	return found
}

// Missing lists the paths, below root, of the values that were sent and are not in stored.
func Missing(root string, sent, stored []byte) []string {
	kept := Leaves(root, stored)
	var paths []string
	for path, value := range Leaves(root, sent) {
		// Built-in kinds leave out a field that has its zero value.
		if _, found := kept[path]; !found && !slices.Contains([]string{`""`, "false", "0"}, value) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
