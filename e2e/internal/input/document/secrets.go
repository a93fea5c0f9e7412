package document

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Secrets records where the secrets went that came from outside the manifests, through a variable
// or a chart's values. Once such a secret stands in a URL's path, nothing else marks it as one.
//
// It holds the secrets by the whole text of each field that they are in.
type Secrets map[string][]string

// Note records the fields at or below a node that hold any of the secrets.
func (s Secrets) Note(root *yaml.Node, secrets []string) {
	for _, secret := range secrets {
		for _, node := range yamlfile.All(root) {
			if strings.Contains(node.Value, secret) {
				s[node.Value] = append(s[node.Value], secret)
			}
		}
	}
}

var variableName = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)

// IsVariableName reports whether a word is spelt as the variables of a container usually are.
func IsVariableName(word string) bool { return variableName.MatchString(word) }
