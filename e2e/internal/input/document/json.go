package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// parseJSON reads one JSON value after another. The YAML library reads neither such a stream nor
// all of JSON's escapes, and the JSON library keeps no line numbers.
func parseJSON(text []byte) ([]*yaml.Node, error) {
	parser := jsonParser{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	parser.decoder.UseNumber()
	var roots []*yaml.Node
	for {
		root, err := parser.value(0)
		if root != nil && root.Kind == yaml.ScalarNode {
			err = errors.New("a value stands outside any object")
		}
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			rest := bytes.TrimLeft(text[parser.decoder.InputOffset():], " \t\r\n")
			return nil, faultAt(text, len(text)-len(rest), fmt.Sprintf("this is not valid JSON: %v; check the commas, quotes and brackets", err))
		}
		roots = append(roots, root)
	}
}

type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	// line is the number of the line at offset.
	line   int
	offset int64
}

// value returns the next value, or nil at a closing bracket.
func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	token, err := p.decoder.Token()
	switch {
	case errors.Is(err, io.EOF) && depth > 0:
		return nil, io.ErrUnexpectedEOF
	case err != nil:
		return nil, err
	case depth > maxDepth:
		return nil, fmt.Errorf("nesting goes deeper than the limit of %d levels", maxDepth)
	}
	p.line += bytes.Count(p.text[p.offset:p.decoder.InputOffset()], []byte("\n"))
	p.offset = p.decoder.InputOffset()

	switch token := token.(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null", Line: p.line}, nil
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: token, Line: p.line}, nil
	case json.Delim:
		switch token {
		case '{':
			return p.collection(yaml.MappingNode, depth)
		case '[':
			return p.collection(yaml.SequenceNode, depth)
		}
		return nil, nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token), Line: p.line}, nil
}

func (p *jsonParser) collection(kind yaml.Kind, depth int) (*yaml.Node, error) {
	node := &yaml.Node{Kind: kind, Line: p.line}
	for {
		member, err := p.value(depth + 1)
		if member == nil || err != nil {
			return node, err
		}
		node.Content = append(node.Content, member)
	}
}
