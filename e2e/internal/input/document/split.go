package document

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Split returns the objects in a parsed document, which may be a list of them. Their variables are
// filled in. A document without an apiVersion or a kind is no object, and is passed over.
func Split(file string, root *yaml.Node, variables Variables) ([]*Document, error) {
	return split(file, root, variables, Type{})
}

// The items of a typed list, such as a ScaledObjectList, inherit their type from it.
func split(file string, node *yaml.Node, variables Variables, inherited Type) ([]*Document, error) {
	if err := checkOneObject(node); err != nil {
		return nil, err
	}
	d := Header(file, node)
	d.APIVersion = cmp.Or(d.APIVersion, inherited.APIVersion)
	d.Kind = cmp.Or(d.Kind, inherited.Kind)

	items := yamlfile.Items(node)
	var itemType Type
	itemKind, isList := strings.CutSuffix(d.Kind, "List")
	switch {
	case (isList || d.Kind == "") && d.Has("items"):
		items = yamlfile.Items(node, "items")
		if itemKind != "" {
			itemType = Type{d.APIVersion, itemKind}
		}
	case items == nil:
		if err := d.prepare(variables); err != nil || d.APIVersion == "" || d.Kind == "" {
			return nil, err
		}
		return []*Document{d}, nil
	}
	var documents []*Document
	for _, item := range items {
		found, err := split(file, item, variables, itemType)
		if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
	}
	return documents, nil
}

// checkOneObject refuses two objects run together, of which kubectl would silently keep the last.
func checkOneObject(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	hasKind := false
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == "kind" && hasKind {
			return yamlfile.At(pair[0], "a second `kind` appears in one document; put a line of --- between objects")
		}
		hasKind = hasKind || pair[0].Value == "kind"
	}
	return nil
}

func (d *Document) prepare(variables Variables) error {
	// These are the largest parts of a dumped object, so their memory is freed early.
	for _, bulk := range []*yaml.Node{yamlfile.Child(d.node, "status"), yamlfile.Child(d.node, "metadata", "managedFields")} {
		if bulk != nil {
			*bulk = yaml.Node{Kind: yaml.MappingNode}
		}
	}
	d.substitute(variables)
	d.Namespace = yamlfile.Text(d.node, "metadata", "namespace")
	d.Name = yamlfile.Text(d.node, "metadata", "name")
	return d.check()
}
