package yamlfile

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// A user's document may have any shape, so the functions in this file accept nil and never fail.

// Child returns the value at a path of keys, or nil. As for kubectl, the last of two equal keys
// counts, and merge keys are followed.
func Child(node *yaml.Node, path ...string) *yaml.Node {
	if node == nil || len(path) == 0 {
		return node
	}
	for i := len(node.Content) - 2; node.Kind == yaml.MappingNode && i >= 0; i -= 2 {
		key, value := node.Content[i], node.Content[i+1]
		if key.Value == path[0] {
			return Child(value, path[1:]...)
		}
		if key.Value != "<<" {
			continue
		}
		for _, merged := range append([]*yaml.Node{value}, Items(value)...) {
			if found := Child(merged, path[0]); found != nil {
				return Child(found, path[1:]...)
			}
		}
	}
	return nil
}

// Text returns the scalar at a path of keys as it is written, or "".
func Text(node *yaml.Node, path ...string) string {
	node = Child(node, path...)
	if node == nil || node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

// Items returns the items of the list at a path of keys.
func Items(node *yaml.Node, path ...string) []*yaml.Node {
	node = Child(node, path...)
	if node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	return node.Content
}

// Keys returns the keys of a mapping, merged ones included.
func Keys(node *yaml.Node) (keys []string) {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value != "<<" {
			keys = append(keys, pair[0].Value)
			continue
		}
		for _, merged := range append([]*yaml.Node{pair[1]}, Items(pair[1])...) {
			keys = append(keys, Keys(merged)...)
		}
	}
	return keys
}

// All yields a node and every node below it, the keys of mappings included. Each comes with the
// keys that lead to it, in a slice that is reused. A key, or an item of a list, has its parent's.
func All(node *yaml.Node) iter.Seq2[[]string, *yaml.Node] {
	return func(yield func([]string, *yaml.Node) bool) { walk(node, nil, yield) }
}

func walk(node *yaml.Node, path []string, yield func([]string, *yaml.Node) bool) bool {
	// The caller may replace the node. What it puts there is not visited.
	members, isMapping := node.Content, node.Kind == yaml.MappingNode
	if !yield(path, node) {
		return false
	}
	for i, member := range members {
		memberPath := path
		if isMapping && i%2 == 1 {
			memberPath = append(path, members[i-1].Value)
		}
		if !walk(member, memberPath, yield) {
			return false
		}
	}
	return true
}

// SetLine gives a line of the user's file to a node that was parsed from another text.
func SetLine(node *yaml.Node, line int) {
	for _, member := range All(node) {
		member.Line = line
	}
}
