package scenarios

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"sort"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// likelyCause replaces a decoding error with the mistake behind it, where the error itself would mislead.
func likelyCause(data []byte, decodeError error) error {
	if len(data) > yamlfile.MaxBytes {
		return decodeError
	}
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil {
		return cmp.Or(unquotedPlaceholder(data), noBreakSpace(data), decodeError)
	}
	if len(document.Content) == 0 {
		return decodeError
	}
	root := document.Content[0]
	return cmp.Or(checkNotManifest(root), checkFormatVersion(root), checkFieldValues(root), decodeError)
}

func checkNotManifest(root *yaml.Node) error {
	if has(root, "apiVersion") && has(root, "kind") && !has(root, "steps") {
		return yamlfile.At(root, "this is a Kubernetes manifest, not a scenario; test it with `keda-compat check FILE`, or put it under `steps:` as `- apply:`")
	}
	return nil
}

func checkFieldValues(root *yaml.Node) error {
	for _, step := range children(root, "steps") {
		for _, node := range children(yamlfile.Find(step, "expect"), "fields") {
			if node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode {
				return yamlfile.At(node, "fields takes one plain value for each path, as in `spec.replicas: 2`; write the path out in full")
			}
		}
	}
	return nil
}

var closedPlaceholder = regexp.MustCompile(`\$\{[\w+.-]*\}`)

// unquotedPlaceholder finds the first placeholder whose braces break the file's syntax. The parser
// blames the start of the enclosing mapping, so this bisects with the later placeholders masked.
func unquotedPlaceholder(data []byte) error {
	parsesMaskedFrom := func(offset int) bool {
		masked := append(bytes.Clone(data[:offset]), closedPlaceholder.ReplaceAll(data[offset:], []byte("x"))...)
		return yaml.Unmarshal(masked, new(yaml.Node)) == nil
	}
	spans := closedPlaceholder.FindAllIndex(data, -1)
	culprit := sort.Search(len(spans), func(i int) bool { return !parsesMaskedFrom(spans[i][1]) })
	if culprit == len(spans) || !parsesMaskedFrom(0) {
		return nil
	}
	start := spans[culprit][0]
	end := spans[culprit][1]
	return &yamlfile.Error{
		Line:    lineAt(data, start),
		Message: fmt.Sprintf("inside {…} or […], YAML reads the braces of %s as its own; put the value in quotes", data[start:end]),
	}
}

// structuralNoBreakSpace finds a no-break space where YAML needs a plain one. Text that was copied
// from a web page often has them.
var structuralNoBreakSpace = regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`)

func noBreakSpace(data []byte) error {
	span := structuralNoBreakSpace.FindIndex(data)
	if span == nil {
		return nil
	}
	return &yamlfile.Error{Line: lineAt(data, span[0]), Message: "this line has a no-break space (U+00A0); replace it with a plain space"}
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
