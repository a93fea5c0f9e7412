package yamlfile

import (
	"go.yaml.in/yaml/v3"
	k8syaml "sigs.k8s.io/yaml"
)

const (
	maxDepth        = 100
	maxAliasedNodes = 100_000
	maxAliasedBytes = 8 << 20
)

// Expand returns a copy of a document with every alias replaced by what it names, so that any
// part can be read alone. It refuses runaway aliases and nesting.
func Expand(document *yaml.Node) (*yaml.Node, error) {
	return new(expansion).copy(document, 0, nil)
}

type expansion struct{ nodes, bytes int }

func (e *expansion) copy(node *yaml.Node, depth int, alias *yaml.Node) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, At(node, "nesting goes deeper than the limit of %d levels", maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		if alias == nil {
			alias = node
		}
		return e.copy(node.Alias, depth+1, alias)
	}
	if alias != nil {
		e.nodes, e.bytes = e.nodes+1, e.bytes+len(node.Value)
		if e.nodes > maxAliasedNodes || e.bytes > maxAliasedBytes {
			return nil, At(alias, "aliases expand past the limit of %d values or %d MiB; write the values out", maxAliasedNodes, maxAliasedBytes>>20)
		}
	}
	result := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value, Line: node.Line, Column: node.Column}
	for _, child := range node.Content {
		child, err := e.copy(child, depth+1, alias)
		if err != nil {
			return nil, err
		}
		result.Content = append(result.Content, child)
	}
	return result, nil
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
