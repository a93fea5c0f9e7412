package httpapi

import (
	"encoding/xml"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

func jsonDocument(locations []string, loadOf loads) (reply, bool) {
	root, ok := buildTree(locations, jsonSteps, loadOf)
	return jsonReply(root), ok
}

// yamlDocument is in block style, so that a KEDA that knows only JSON fails on it as it would in production.
func yamlDocument(locations []string, loadOf loads) (reply, bool) {
	root, ok := buildTree(locations, dottedSteps, loadOf)
	return encoded("application/yaml", yaml.Marshal, root), ok
}

// xmlDocument takes the first key for the root element, of which there can be only one.
func xmlDocument(locations []string, loadOf loads) (reply, bool) {
	root, built := buildTree(locations, dottedSteps, loadOf)
	elements, named := xmlElements(root)
	if !built || !named || len(elements) != 1 {
		return reply{}, false
	}
	return encoded("application/xml", xml.Marshal, elements[0]), true
}

type xmlElement struct {
	XMLName  xml.Name
	Text     string `xml:",chardata"`
	Children []xmlElement
}

var xmlName = regexp.MustCompile(`^[\pL_][\pL\d_-]*$`)

// xmlElements returns an object's fields, or false if a key below it cannot name an element.
func xmlElements(node any) ([]xmlElement, bool) {
	fields, _ := node.(object)
	var elements []xmlElement
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		children, ok := xmlElements(fields[key])
		if !ok || !xmlName.MatchString(key) {
			return nil, false
		}
		element := xmlElement{XMLName: xml.Name{Local: key}, Children: children}
		if len(children) == 0 {
			element.Text = fmt.Sprint(fields[key])
		}
		elements = append(elements, element)
	}
	return elements, true
}
