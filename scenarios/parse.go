package scenarios

import (
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	formatVersion = 1
	// The name becomes part of a namespace's name, which has at most 63 characters.
	maxNameLength = 50
)

var nameSyntax = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)

// parse reads and validates one file. Its errors have a line, but not yet the file's name.
func parse(name string, data []byte) (*Scenario, error) {
	scenario := &Scenario{Name: name}
	root, err := yamlfile.Decode(data, scenario)
	if err != nil {
		return nil, likelyCause(data, err)
	}
	if err := checkFormatVersion(root); err != nil {
		return nil, err
	}
	if err := scenario.validate(root); err != nil {
		return nil, err
	}
	if !nameSyntax.MatchString(name) || len(name) > maxNameLength || name == everything {
		return nil, fmt.Errorf("%q cannot name a scenario; rename the file to at most %d lower-case letters, digits and inner hyphens, other than %q", name, maxNameLength, everything)
	}
	scenario.fillAPIVersions()
	return scenario, nil
}

func checkFormatVersion(root *yaml.Node) error {
	if node := yamlfile.Find(root, "formatVersion"); node != root && node.Value != fmt.Sprint(formatVersion) {
		return yamlfile.At(node, "formatVersion is %q, and this keda-compat reads only %d; correct it or upgrade keda-compat", node.Value, formatVersion)
	}
	return nil
}

// has reports whether a mapping has the key.
func has(mapping *yaml.Node, key string) bool { return yamlfile.Find(mapping, key) != mapping }

// children returns the items of the list, or the keys and values of the mapping, that a key holds.
func children(mapping *yaml.Node, key string) []*yaml.Node {
	if !has(mapping, key) {
		return nil
	}
	return yamlfile.Find(mapping, key).Content
}
