package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

var (
	startsLikeJSON   = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	unknownAnchor    = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	variableInBraces = regexp.MustCompile(`(?m)^[^"'#$\n]*(: |- )[\[{][^"'\n]*\$\{`)
	describedField   = regexp.MustCompile(`^Name: +\S+\r?\nNamespace: +\S`)
)

// Parse calls take with each document of a YAML or JSON text, with its aliases resolved. Its errors
// name a line, and never quote a value.
func (b *Budget) Parse(text []byte, take func(root *yaml.Node) error) error {
	if at := bytes.Index(text, []byte("\nNamespace: ")); at >= 0 {
		if start := bytes.LastIndexByte(text[:at], '\n') + 1; describedField.Match(text[start:]) {
			return faultAt(text, start, "this is the output of `kubectl describe`, which is not a manifest; use `kubectl get -o yaml`")
		}
	}
	if err := b.spend(text); err != nil {
		return err
	}
	var jsonError error
	if startsLikeJSON.Match(text) {
		roots, err := parseJSON(text)
		if err == nil {
			return b.takeAll(roots, take)
		}
		// As for kubectl, it may still be YAML in flow style.
		jsonError = err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && jsonError != nil && !bytes.Contains(text, []byte("\n---")):
			return cmp.Or(oddSpaceIn(text), jsonError)
		case err != nil:
			return explainSyntax(text, err)
		}
		if err := b.takeAll(document.Content, take); err != nil {
			return err
		}
	}
}

func (b *Budget) takeAll(roots []*yaml.Node, take func(root *yaml.Node) error) error {
	for _, root := range roots {
		if err := b.expand(root); err != nil {
			return err
		}
		if err := take(root); err != nil {
			return err
		}
	}
	return nil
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
		return limitError{fmt.Errorf("line %d: nesting goes deeper than the limit of %d levels", max(fault.Line, 1), maxDepth)}
	}
	if line := templateLineNear(text, fault.Line); line > 0 {
		return &yamlfile.Error{Line: line, Message: UnrenderedTemplate}
	}
	if err := oddSpaceIn(text); err != nil {
		return err
	}
	if span := variableInBraces.FindIndex(text); span != nil {
		return faultAt(text, span[0], "a ${…} between braces or brackets is not valid YAML; put the value in quotes")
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
	return &yamlfile.Error{Line: LineAt(text, offset), Message: message}
}

// LineAt returns the number of the line that holds an offset, or 1 for a negative offset.
func LineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }
