package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/redact"
)

// secrets returns the values that no output may show. It must run after the trials are planned.
func (inv *inventory) secrets() []string {
	secrets := inv.variables
	// Results name these anyway, and a database is often called what its namespace is.
	public := map[string]bool{}
	for _, d := range inv.documents {
		if d.kind == kindSecret {
			for _, value := range entries(child(d.node, "data")) {
				secrets = append(secrets, decoded(value.Value))
			}
			for _, value := range entries(child(d.node, "stringData")) {
				secrets = append(secrets, value.Value)
			}
		}
		if d.object == nil {
			continue
		}
		public[d.namespace], public[d.name] = true, true
		for _, trigger := range triggersOf(d) {
			public[scalar(trigger, "type")] = true
		}
		rewriteValues(contentOf(d.object), "", "", func(section, name string, value any) any {
			if text := fmt.Sprint(value); holdsSecret(section, name) {
				secrets = append(secrets, text)
			} else {
				secrets = append(secrets, redact.Embedded(text)...)
			}
			return value
		})
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return public[strings.TrimSpace(secret)] })
}

// holdsSecret judges by its name only a value whose name the user chose: elsewhere `key` and
// `secret` are references.
func holdsSecret(section, name string) bool {
	return slices.Contains([]string{"metadata", "env", "data", "credential", "tokenUrlParams"}, section) && redact.IsSecretName(name)
}

// rewriteValues replaces each string and number in decoded JSON. The function gets the value's
// key, or its variable's name, and the key above that.
func rewriteValues(value any, section, name string, rewrite func(section, name string, value any) any) any {
	switch value := value.(type) {
	case map[string]any:
		variable, _ := value["name"].(string)
		for key, member := range value {
			if name == "env" && key == "value" {
				value[key] = rewriteValues(member, name, variable, rewrite)
			} else {
				value[key] = rewriteValues(member, name, key, rewrite)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = rewriteValues(item, section, name, rewrite)
		}
	case string, int64, float64:
		return rewrite(section, name, value)
	}
	return value
}
