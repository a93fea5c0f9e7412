package scenarios

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

func (e *Expect) validate(node *yaml.Node) error {
	if slices.ContainsFunc([]string{"event", "log", "warning", "request"}, func(key string) bool { return has(node, key) }) {
		return e.validateText(node)
	}
	if err := (Reference{APIVersion: e.APIVersion, Kind: e.Kind}).validate(node); err != nil {
		return err
	}
	claims := lo.Count([]bool{len(e.Fields) > 0, e.Absent, e.Count != nil}, true)
	switch {
	case e.Same && e.Absent:
		return yamlfile.At(node, "an object that is absent cannot be the same; remove one of the two")
	case claims > 1 || claims == 0 && !e.Same:
		return yamlfile.At(node, "expect takes exactly one of fields, `absent: true` and count; use a step for each")
	case e.Count == nil && e.Name == "" && (len(e.Fields) == 0 || !e.HasGeneratedNames()):
		return yamlfile.At(node, "without count, expect is about one object; add its name")
	case e.Count != nil && e.Name != "":
		return yamlfile.At(node, "count is about all objects of a kind; remove the name")
	case e.Count != nil && !isCount(yamlfile.Find(node, "count"), *e.Count):
		return yamlfile.At(yamlfile.Find(node, "count"), "count is a number of objects; use a whole number, 0 or more")
	}
	for _, path := range slices.Sorted(maps.Keys(e.Fields)) {
		if err := checkPath(yamlfile.Find(node, "fields", path), path); err != nil {
			return err
		}
	}
	return nil
}

// validateText checks an expect step that is about some text, and not about an object.
func (e *Expect) validateText(node *yaml.Node) error {
	texts := lo.CountBy([]string{e.Event, e.Log, e.Warning, e.Request}, func(text string) bool { return strings.TrimSpace(text) != "" })
	if texts != 1 {
		return yamlfile.At(node, "expect takes the text of exactly one of event, log, warning and request; use a step for each")
	}
	if !reflect.DeepEqual(*e, Expect{Event: e.Event, Log: e.Log, Warning: e.Warning, Request: e.Request, Absent: e.Absent}) {
		return yamlfile.At(node, "only `absent: true` goes with event, log, warning and request; use another step for the rest")
	}
	return checkNoPlaceholders(node)
}

func checkPath(node *yaml.Node, path string) error {
	if _, err := parsePath(path); err != nil {
		return yamlfile.At(node, "%q is not a JSONPath (%v); write one such as spec.metrics[0].type", path, err)
	}
	return nil
}
