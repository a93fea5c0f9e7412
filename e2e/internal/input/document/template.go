package document

import (
	"bytes"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// UnrenderedTemplate is the message of the error about a template.
const UnrenderedTemplate = "this is a {{ }} template that has not been rendered; render it first, as in `helm template CHART | keda-compat check -`"

var (
	anyAction   = regexp.MustCompile(`\{\{.*\}\}`)
	chartAction = regexp.MustCompile(`\{\{[^}]*(\.(Values|Release|Chart)\b|\binclude ")`)

	unquotedAction = regexp.MustCompile(`^[^"'#]*\{[{%]`)
	blockStart     = regexp.MustCompile(`[:-] +[|>][-+\d]*\s*$`)
)

// templateLineNear returns the first line with a template action outside quotes and blocks, in
// the document that holds the given line, or 0.
func templateLineNear(text []byte, near int) (found int) {
	number := 0
	// blockIndent is that of the key whose block the line is in, or -1.
	blockIndent := -1
	for line := range bytes.Lines(text) {
		number++
		content := bytes.TrimLeft(line, " ")
		indent := len(line) - len(content)
		switch {
		case bytes.HasPrefix(line, []byte("---")) && number > near+1:
			return found
		case bytes.HasPrefix(line, []byte("---")) && number <= near:
			found = 0
			blockIndent = -1
		case found > 0 || len(bytes.TrimSpace(content)) == 0 || blockIndent >= 0 && indent > blockIndent:
		case unquotedAction.Match(line) || chartAction.Match(line):
			found = number
		case blockStart.Match(line):
			blockIndent = indent
		default:
			blockIndent = -1
		}
	}
	return found
}

// bareTemplate finds `key: {{ action }}`, which YAML reads as a mapping whose key is a mapping.
func bareTemplate(node *yaml.Node) *yaml.Node {
	for i, member := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && member.Kind == yaml.MappingNode {
			return member
		}
		if found := bareTemplate(member); found != nil {
			return found
		}
	}
	return nil
}

// quotedTemplate finds an action inside a text at or below a node. Braces are at home in
// annotations, so those are left alone. In a query or a job's pod, only a chart's actions count.
func quotedTemplate(root *yaml.Node) *yaml.Node {
	for path, node := range yamlfile.All(root) {
		action := anyAction
		if slices.Contains(path, "query") || slices.Contains(path, "jobTargetRef") {
			action = chartAction
		}
		if action.MatchString(node.Value) && !slices.Contains(path, "annotations") && !slices.Contains(path, "status") {
			return node
		}
	}
	return nil
}
