package document

import (
	"bytes"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	maxDepth = 100
	// MaxValues is needed beside the limit on bytes. A parsed value takes some 200 bytes, so 64 MiB
	// of "1,1,1" would exhaust the memory.
	MaxValues = 5_000_000
	// MaxObjectValues is lower, because converting an object takes ten times as much memory as
	// parsing it. No API server stores one so large.
	MaxObjectValues = 200_000
	// maxAliasedValues bounds the aliases of all documents. yamlfile bounds those of each one.
	maxAliasedValues = 1_000_000
)

type limitError struct{ error }

// IsPastLimit tells an input that is too large from one that is invalid. Even a file that need not
// be YAML must keep to the limits.
func IsPastLimit(err error) bool {
	_, is := errors.AsType[limitError](err)
	return is
}

// Budget holds all the texts that it parses to one set of limits. The zero value is ready to use.
type Budget struct{ parsed, aliased size }

type size struct{ values, bytes int }

func sizeOf(root *yaml.Node) (total size) {
	for _, node := range yamlfile.All(root) {
		total.values++
		total.bytes += len(node.Value)
	}
	return total
}

// Values returns how many values have been counted so far.
func (b *Budget) Values() int { return b.parsed.values + b.aliased.values }

// spend counts a text that is about to be parsed.
func (b *Budget) spend(text []byte) error {
	total := b.parsed
	total.values += max(mostValuesIn(text), bytes.Count(text, []byte("\n")))
	total.bytes += len(text)
	switch {
	case total.bytes > files.MaxBytes:
		return limitError{fmt.Errorf("the input is larger than the limit of %d MiB; check it in parts, such as one namespace at a time", files.MaxBytes>>20)}
	case total.values > MaxValues:
		return limitError{fmt.Errorf("the input holds more than the limit of %d million values or lines; check it in parts", MaxValues/1_000_000)}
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
func (b *Budget) expand(root *yaml.Node) error {
	before := sizeOf(root)
	if err := yamlfile.Expand(root); err != nil {
		return limitError{err}
	}
	after := sizeOf(root)
	b.aliased.values += after.values - before.values
	b.aliased.bytes += after.bytes - before.bytes
	if b.aliased.values > maxAliasedValues || b.aliased.bytes > files.MaxBytes {
		return limitError{yamlfile.At(root, "the input's aliases expand past the limit of %d values or %d MiB; write the values out", maxAliasedValues, files.MaxBytes>>20)}
	}
	return nil
}
