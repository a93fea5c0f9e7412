package scenarios

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/util/jsonpath"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

func (s Step) validate(node *yaml.Node) error {
	switch actions := s.actions(); {
	case len(actions) == 0:
		return yamlfile.At(node, "this step does nothing; give a value to one of apply, delete, restart, scale, metric and expect")
	case len(actions) > 1:
		return yamlfile.At(node, "this step has %s; start a new step with \"- \" for each", strings.Join(actions, " and "))
	case s.Apply == nil && (s.DryRun || s.MayBeRejected):
		return yamlfile.At(node, "dryRun and mayBeRejected go only with apply; remove them from this %s step", actions[0])
	}
	switch {
	case s.Apply != nil:
		return s.Apply.validate(yamlfile.Find(node, "apply"))
	case s.Delete != nil && s.Delete.Name == "":
		return yamlfile.At(node, "delete lacks a name; write it as `delete: {kind: ScaledObject, name: app}`")
	case s.Delete != nil:
		return s.Delete.validate(yamlfile.Find(node, "delete"))
	case s.Expect != nil:
		return s.Expect.validate(yamlfile.Find(node, "expect"))
	case s.Restart != "" && s.Restart != "operator":
		return yamlfile.At(node, "%q cannot be restarted; write `restart: operator`", s.Restart)
	case s.Scale != nil && !isCount(yamlfile.Find(node, "scale"), *s.Scale):
		return yamlfile.At(node, "scale is a number of replicas; use a whole number, 0 or more")
	case s.Metric != "" && s.Metric != "fail" && !isFinite(s.Metric):
		return yamlfile.At(node, "metric cannot be %q; use a finite number such as 2.5, or `fail`", s.Metric)
	}
	return nil
}

func (s Step) actions() []string {
	present := map[string]bool{
		"apply": s.Apply != nil, "delete": s.Delete != nil, "restart": s.Restart != "",
		"scale": s.Scale != nil, "metric": s.Metric != "", "expect": s.Expect != nil,
	}
	maps.DeleteFunc(present, func(_ string, set bool) bool { return !set })
	return slices.Sorted(maps.Keys(present))
}

// isCount looks at the node too, because the decoder cuts 2.5 down to 2.
func isCount(node *yaml.Node, value int) bool {
	return node.ShortTag() != "!!float" && value >= 0 && value <= math.MaxInt32
}

func isFinite(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func (o *Object) validate(node *yaml.Node) error {
	for _, identity := range [][]any{{"apiVersion"}, {"kind"}, {"metadata", "name"}} {
		if err := checkNoPlaceholders(yamlfile.Find(node, identity...)); err != nil {
			return err
		}
	}
	if has(node, "dryRun") || has(node, "mayBeRejected") {
		return yamlfile.At(node, "dryRun and mayBeRejected belong to the step, not to the object; indent them as far as apply")
	}
	return eachPlaceholder(node, func(_ string, unknown error) error { return unknown })
}

// checkNoPlaceholders refuses a placeholder where it would not be filled in.
func checkNoPlaceholders(node *yaml.Node) error {
	return eachPlaceholder(node, func(placeholder string, unknown error) error {
		if unknown != nil || placeholder == escapedOpening {
			return nil
		}
		return fmt.Errorf("%s is not filled in here; placeholders work in an applied object, apart from its apiVersion, kind and name", placeholder)
	})
}

// eachPlaceholder places the first error from judge at the line of its placeholder.
func eachPlaceholder(node *yaml.Node, judge func(placeholder string, unknown error) error) error {
	for _, placeholder := range placeholdersIn(node.Value) {
		_, unknown := Values{}.resolve(placeholder)
		if err := judge(placeholder, unknown); err != nil {
			return yamlfile.At(node, "%v", err)
		}
	}
	for _, child := range node.Content {
		if err := eachPlaceholder(child, judge); err != nil {
			return err
		}
	}
	return nil
}

func (r Reference) validate(node *yaml.Node) error {
	if r.Kind == "" {
		return yamlfile.At(node, "the kind is missing; add one, such as `kind: ScaledObject`")
	}
	if _, common := defaultAPIVersion(r.Kind); !common && r.APIVersion == "" {
		return yamlfile.At(yamlfile.Find(node, "kind"), "the kind %q needs an apiVersion; add one, or correct the kind's spelling", r.Kind)
	}
	return checkNoPlaceholders(node)
}

func (e *Expect) validate(node *yaml.Node) error {
	if err := (Reference{APIVersion: e.APIVersion, Kind: e.Kind}).validate(node); err != nil {
		return err
	}
	claims := slices.DeleteFunc([]bool{len(e.Fields) > 0, e.Absent, e.Count != nil}, func(made bool) bool { return !made })
	switch {
	case len(claims) != 1:
		return yamlfile.At(node, "expect takes exactly one of fields, `absent: true` and count; use a step for each")
	case e.Count == nil && e.Name == "":
		return yamlfile.At(node, "fields and absent are about one object; add its name")
	case e.Count != nil && e.Name != "":
		return yamlfile.At(node, "count is about all objects of a kind; remove the name")
	case e.Count != nil && !isCount(yamlfile.Find(node, "count"), *e.Count):
		return yamlfile.At(yamlfile.Find(node, "count"), "count is a number of objects; use a whole number, 0 or more")
	}
	for _, path := range slices.Sorted(maps.Keys(e.Fields)) {
		if err := checkPath(path); err != nil {
			return yamlfile.At(yamlfile.Find(node, "fields", path), "%q is not a JSONPath (%v); write one such as spec.metrics[0].type", path, err)
		}
	}
	return nil
}

func checkPath(path string) error {
	// These would parse once wrapped in "{.…}", and mean something else.
	if path == "" || strings.ContainsAny(path[:1], ".$") || strings.ContainsAny(path, "{}") {
		return errors.New("it must start with the name of a field, and have no braces")
	}
	return jsonpath.New("").Parse("{." + path + "}")
}
