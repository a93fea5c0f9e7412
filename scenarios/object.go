package scenarios

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/util/jsonpath"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Object is a Kubernetes object, kept exactly as written: it may be invalid on purpose.
type Object struct {
	Reference
	JSON json.RawMessage
}

// UnmarshalYAML reads an object that has at least apiVersion, kind and metadata.name.
func (o *Object) UnmarshalYAML(node *yaml.Node) (err error) {
	var header struct {
		APIVersion string `yaml:"apiVersion"`
		Kind       string `yaml:"kind"`
		Metadata   struct {
			Name string `yaml:"name"`
		} `yaml:"metadata"`
	}
	if node.Kind == yaml.MappingNode {
		// Decoding into a generic value finds keys that appear twice, at any depth.
		if err := node.Decode(new(any)); err != nil {
			return err
		}
	}
	if node.Decode(&header) != nil || header.APIVersion == "" || header.Kind == "" || header.Metadata.Name == "" {
		return yamlfile.At(node, "apply takes one Kubernetes object, with apiVersion, kind and metadata.name")
	}
	o.Reference = Reference{APIVersion: header.APIVersion, Kind: header.Kind, Name: header.Metadata.Name}
	o.JSON, err = yamlfile.JSON(node)
	return err
}

// notInYAML matches the characters that JSON may hold as they are, and YAML only as escapes.
var notInYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{fffe}\x{ffff}]`)

// MarshalYAML writes the object in block style.
func (o *Object) MarshalYAML() (any, error) {
	var value any
	text := notInYAML.ReplaceAllFunc(o.JSON, func(c []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(c)[0]) })
	return &value, yaml.Unmarshal(text, &value)
}

// ValuesAt returns, as text, what the objects that the scenario applies have at a JSONPath.
func (s *Scenario) ValuesAt(path string) []string {
	query, err := parsePath(path)
	if err != nil {
		return nil
	}
	var values []string
	for _, step := range s.Steps {
		var object any
		if step.Apply == nil || json.Unmarshal(step.Apply.JSON, &object) != nil {
			continue
		}
		// The query fails on an object of another shape, which then has no such value.
		found, _ := query.FindResults(object)
		for _, value := range slices.Concat(found...) {
			values = append(values, fmt.Sprint(value))
		}
	}
	return values
}

// parsePath reads kubectl's JSONPath without the braces and the first dot.
func parsePath(path string) (*jsonpath.JSONPath, error) {
	// These would parse once wrapped in "{.…}", and mean something else.
	if path == "" || strings.ContainsAny(path[:1], ".$") || strings.ContainsAny(path, "{}") {
		return nil, errors.New("it must start with the name of a field, and have no braces")
	}
	query := jsonpath.New("").AllowMissingKeys(true)
	return query, query.Parse("{." + path + "}")
}
