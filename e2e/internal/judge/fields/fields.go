// Package fields compares JSON documents field by field.
package fields

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/keda"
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

// Unknown lists the outermost fields that were sent and are not in stored. It is for a custom
// resource, of which the API server keeps every field that it knows, apart from a null.
func Unknown(sent, stored []byte) (paths []string) {
	before := keda.Edit(sent)
	after := keda.Edit(stored)
	for _, path := range before.Paths(nil) {
		// Metadata is a built-in type, which leaves out a field that is empty.
		isEmptyMetadata := slices.Contains(path, "metadata") && slices.Contains([]keda.Value{`""`, "{}", "[]", "0"}, before.Get(path))
		isOutermost := len(path) == 1 || after.Has(path[:len(path)-1])
		if before.Has(path) && !after.Has(path) && isOutermost && !isEmptyMetadata && path[0] != "status" {
			paths = append(paths, path.String())
		}
	}
	return paths
}
