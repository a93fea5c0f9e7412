package document

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Text that is pasted from a web page often has spaces that look plain and are not.
const (
	oddSpace        = `[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`
	oddSpaceMessage = "this line has a no-break space, or another special one, where YAML needs a plain space; replace it"
)

var (
	oddSpaceInLine  = regexp.MustCompile(`(?m)(^ *-?|:)` + oddSpace)
	oddSpaceInKey   = regexp.MustCompile(oddSpace)
	oddSpaceInValue = regexp.MustCompile(`^(-|[\w./-]+:)?` + oddSpace + `|^\S+` + oddSpace + `$`)
)

// oddSpaceIn looks through a text that does not parse.
func oddSpaceIn(text []byte) error {
	if span := oddSpaceInLine.FindIndex(text); span != nil {
		return faultAt(text, span[0], oddSpaceMessage)
	}
	return nil
}

// CheckSpaces looks through a parsed document, where such a space has become a part of a key or a value.
func CheckSpaces(root *yaml.Node) error { return oddSpaceAt(root, true) }

func oddSpaceAt(node *yaml.Node, isKey bool) error {
	pattern := oddSpaceInValue
	if isKey {
		pattern = oddSpaceInKey
	}
	if node.Style == 0 && strings.ContainsFunc(node.Value, func(c rune) bool { return c >= 0x80 }) && pattern.MatchString(node.Value) {
		return yamlfile.At(node, oddSpaceMessage)
	}
	for i, member := range node.Content {
		if err := oddSpaceAt(member, node.Kind == yaml.MappingNode && i%2 == 0); err != nil {
			return err
		}
	}
	return nil
}
