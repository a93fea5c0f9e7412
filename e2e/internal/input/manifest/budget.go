package manifest

import (
	"bytes"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	maxBytes     = 64 << 20
	maxScalables = 5000
	maxDepth     = 100
	// A parsed value takes some 200 bytes, so 64 MiB of "1,1,1" would exhaust the memory.
	maxValues = 5_000_000
	// Converting an object takes ten times that. No API server stores one so large.
	maxObjectValues = 200_000
	// kustomize copies its objects many times over.
	maxBuildValues = 1_000_000
	// yamlfile bounds the aliases of one document; this bounds those of all documents.
	maxAliasedValues = 1_000_000
)

var tooManyScalables = fmt.Sprintf("the input holds more than the limit of %d ScaledObjects and ScaledJobs; check it in parts, such as one namespace at a time", maxScalables)

// limitError is a fault that even a file which need not be YAML must not have.
type limitError struct{ error }

func isPastLimit(err error) bool {
	_, is := errors.AsType[limitError](err)
	return is
}

// budget holds all of the input to one set of limits.
type budget struct{ parsed, aliased size }

type size struct{ values, bytes int }

func (s *size) count(node *yaml.Node, sign int) {
	s.values, s.bytes = s.values+sign, s.bytes+sign*len(node.Value)
	for _, child := range node.Content {
		s.count(child, sign)
	}
}

// spend counts a text that is about to be parsed.
func (b *budget) spend(text []byte) error {
	total := size{b.parsed.values + max(mostValuesIn(text), bytes.Count(text, []byte("\n"))), b.parsed.bytes + len(text)}
	switch {
	case total.bytes > maxBytes:
		return limitError{fmt.Errorf("the input is larger than the limit of %d MiB; check it in parts, such as one namespace at a time", maxBytes>>20)}
	case total.values > maxValues:
		return limitError{fmt.Errorf("the input holds more than the limit of %d million values or lines; check it in parts", maxValues/1_000_000)}
	}
	b.parsed = total
	return nil
}

// mostValuesIn bounds what a parser makes of a text, by the characters that can bring a value.
func mostValuesIn(text []byte) (count int) {
	hasKey := false
	for i, c := range text {
		endsWord := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= 0x80
		switch {
		case c == ':', c == '?':
			count += 2
			hasKey = true
		case c == ',' && !hasKey:
			// In {a,b,c}, each key brings a null.
			count += 2
		case c == ',':
			count++
			hasKey = false
		case c == '[', c == '{', c == '#', c == '-' && endsWord:
			count++
		}
	}
	return count
}

// expand resolves a document's aliases, and refuses runaway ones.
func (b *budget) expand(root *yaml.Node) error {
	b.aliased.count(root, -1)
	err := yamlfile.Expand(root)
	b.aliased.count(root, 1)
	if err == nil && (b.aliased.values > maxAliasedValues || b.aliased.bytes > maxBytes) {
		err = yamlfile.At(root, "the input's aliases expand past the limit of %d values or %d MiB; write the values out", maxAliasedValues, maxBytes>>20)
	}
	if err != nil {
		return limitError{err}
	}
	return nil
}
