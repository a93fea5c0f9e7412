package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	maxDepth = 100
	// A parsed value takes some 200 bytes, so 64 MiB of "1,1,1" would exhaust the memory.
	maxValues = 5_000_000
	// yamlfile bounds the aliases of one document; this bounds those of all documents.
	maxAliasedValues = 1_000_000
)

var (
	startsLikeJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	unknownAnchor  = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	noBreakSpace   = regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`)
	describedField = regexp.MustCompile(`^Name: +\S+\r?\nNamespace: +\S`)
)

// parse adds a file's objects to the inventory.
func (r *reader) parse(file string, text []byte) error {
	if at := bytes.Index(text, []byte("\nNamespace: ")); at >= 0 {
		if start := bytes.LastIndexByte(text[:at], '\n') + 1; describedField.Match(text[start:]) {
			return faultAt(text, start, "this is the output of `kubectl describe`, which is not a manifest; use `kubectl get -o yaml`")
		}
	}
	for _, separator := range []string{",", ": ", "- "} {
		if bytes.Count(text, []byte(separator)) > maxValues {
			return fmt.Errorf("the file holds more than the limit of %d million values; check it in parts", maxValues/1_000_000)
		}
	}
	var jsonError error
	if startsLikeJSON.Match(text) {
		var roots []*yaml.Node
		if roots, jsonError = parseJSON(text); jsonError == nil {
			return r.addAll(file, roots)
		}
		// As for kubectl, it may still be YAML in flow style.
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && jsonError != nil && !bytes.Contains(text, []byte("\n---")):
			return jsonError
		case err != nil:
			return explainSyntax(text, err)
		}
		if err := r.addAll(file, document.Content); err != nil {
			return err
		}
	}
}

func (r *reader) addAll(file string, roots []*yaml.Node) error {
	for _, root := range roots {
		root, err := r.expand(root)
		if err != nil {
			return err
		}
		if err := r.inventory.add(file, root, typeMeta{}); err != nil {
			return err
		}
	}
	return nil
}

// expand resolves aliases and refuses runaway ones. It copies only a document that needs it,
// because a cluster's dump is one huge document.
func (r *reader) expand(root *yaml.Node) (*yaml.Node, error) {
	if !hasAliasOrTooDeep(root, 0) {
		return root, nil
	}
	expanded, err := yamlfile.Expand(root)
	if err != nil {
		return nil, err
	}
	r.aliased.count(expanded, 1)
	r.aliased.count(root, -1)
	if r.aliased.values > maxAliasedValues || r.aliased.bytes > maxBytes {
		return nil, yamlfile.At(root, "the input's aliases expand past the limit of %d values or %d MiB; write the values out", maxAliasedValues, maxBytes>>20)
	}
	return expanded, nil
}

func hasAliasOrTooDeep(node *yaml.Node, depth int) bool {
	return node.Kind == yaml.AliasNode || depth > maxDepth ||
		slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return hasAliasOrTooDeep(child, depth+1) })
}

type size struct{ values, bytes int }

func (s *size) count(node *yaml.Node, sign int) {
	s.values, s.bytes = s.values+sign, s.bytes+sign*len(node.Value)
	for _, child := range node.Content {
		s.count(child, sign)
	}
}

// explainSyntax words the YAML library's error for the user.
func explainSyntax(text []byte, err error) error {
	if parts := unknownAnchor.FindStringSubmatch(err.Error()); parts != nil {
		// The library's message would quote the value, which may well be a password.
		return faultAt(text, bytes.Index(text, []byte("*"+parts[1])), "a value that starts with * names an anchor, and there is no such anchor; put the value in quotes")
	}
	fault, _ := errors.AsType[*yamlfile.Error](yamlfile.In("", err))
	if at := bytes.IndexFunc(text, isControl); at >= 0 && strings.Contains(fault.Message, "control characters") {
		return faultAt(text, at, "a control character is not valid YAML; save the file as plain UTF-8 text, without colour codes")
	}
	if strings.Contains(fault.Message, "exceeded max depth") {
		return &yamlfile.Error{Line: max(fault.Line, 1), Message: fmt.Sprintf("nesting goes deeper than the limit of %d levels", maxDepth)}
	}
	if line := templateLineNear(text, fault.Line); line > 0 {
		return &yamlfile.Error{Line: line, Message: unrenderedTemplate}
	}
	if span := noBreakSpace.FindIndex(text); span != nil {
		return faultAt(text, span[0], "this line has a no-break space (U+00A0) where YAML needs a plain one; replace it")
	}
	// yamlfile.In adds its own advice to the messages that it knows, and will see this one again.
	cause, _, hasAdvice := strings.Cut(fault.Message, "; ")
	if !hasAdvice {
		cause += "; check the indentation, colons and quotes"
	}
	// The library leaves out the number of the first line.
	return &yamlfile.Error{Line: max(fault.Line, 1), Message: "this is not valid YAML, at or soon after this line: " + cause}
}

func isControl(c rune) bool { return c < ' ' && c != '\n' && c != '\r' && c != '\t' }

func faultAt(text []byte, offset int, message string) error {
	return &yamlfile.Error{Line: 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")), Message: message}
}
