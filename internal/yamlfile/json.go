package yamlfile

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
	k8syaml "sigs.k8s.io/yaml"
)

const (
	maxDepth        = 100
	maxAliasedNodes = 100_000
	maxAliasedBytes = 8 << 20
)

// Expand replaces every alias of a document by a copy of what it names, so that any part can be
// read alone. It refuses runaway aliases and nesting.
func Expand(document *yaml.Node) error {
	_, err := new(expansion).expand(document, 0, nil)
	return err
}

type expansion struct{ nodes, bytes int }

// expand copies only below an alias, because a cluster's dump is one huge document.
func (e *expansion) expand(node *yaml.Node, depth int, alias *yaml.Node) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, At(node, "nesting goes deeper than the limit of %d levels", maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		return e.expand(node.Alias, depth+1, cmp.Or(alias, node))
	}
	if alias != nil {
		e.nodes = e.nodes + 1
		e.bytes = e.bytes + len(node.Value)
		if e.nodes > maxAliasedNodes || e.bytes > maxAliasedBytes {
			return nil, At(alias, "aliases expand past the limit of %d values or %d MiB; write the values out", maxAliasedNodes, maxAliasedBytes>>20)
		}
		node = new(*node)
		node.Content = slices.Clone(node.Content)
	}
	node.Anchor = ""
	node.HeadComment = ""
	node.LineComment = ""
	node.FootComment = ""
	for i, member := range node.Content {
		expanded, err := e.expand(member, depth+1, alias)
		if err != nil {
			return nil, err
		}
		node.Content[i] = expanded
	}
	return node, nil
}

// JSON converts an expanded node as kubectl would, by YAML 1.1's rules: a bare `yes` is true.
func JSON(node *yaml.Node) ([]byte, error) {
	text, err := yaml.Marshal(node)
	if err == nil {
		text, err = k8syaml.YAMLToJSON(text)
	}
	if err != nil {
		return nil, At(node, "this cannot be sent to Kubernetes as JSON: %v", err)
	}
	return text, nil
}
