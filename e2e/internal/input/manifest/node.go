package manifest

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// The user's objects may have any shape, so these accessors take nil and never fail.

// child returns the value at a path of keys, or nil. As for kubectl, the last of two equal keys
// counts, and merge keys are followed.
func child(node *yaml.Node, path ...string) *yaml.Node {
	if node == nil || len(path) == 0 {
		return node
	}
	for i := len(node.Content) - 2; node.Kind == yaml.MappingNode && i >= 0; i -= 2 {
		key, value := node.Content[i], node.Content[i+1]
		if key.Value == path[0] {
			return child(value, path[1:]...)
		}
		if key.Value != "<<" {
			continue
		}
		merged := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			merged = value.Content
		}
		for _, source := range merged {
			if found := child(source, path[0]); found != nil {
				return child(found, path[1:]...)
			}
		}
	}
	return nil
}

// scalar returns the text at a path of keys, or "".
func scalar(node *yaml.Node, path ...string) string {
	if node = child(node, path...); node == nil || node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

// items returns the items of the list at a path of keys.
func items(node *yaml.Node, path ...string) []*yaml.Node {
	if node = child(node, path...); node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	return node.Content
}

// entries yields the keys and values of a mapping, merged ones included.
func entries(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for pending := []*yaml.Node{node}; len(pending) > 0; pending = pending[1:] {
			if pending[0] == nil || pending[0].Kind != yaml.MappingNode {
				continue
			}
			for pair := range slices.Chunk(pending[0].Content, 2) {
				if pair[0].Value == "<<" {
					pending = append(append(pending, pair[1]), items(pair[1])...)
				} else if !yield(pair[0].Value, pair[1]) {
					return
				}
			}
		}
	}
}
