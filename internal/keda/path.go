package keda

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Path leads to a field of a Document. In a list, an element is the index of an item.
type Path []string

// PathOf splits a path such as "spec.triggers.0.type". For a key with a dot in it, use With.
func PathOf(dotted string) Path { return strings.Split(dotted, ".") }

// With returns a longer path, and leaves this one as it is.
func (p Path) With(elements ...string) Path { return slices.Concat(p, elements) }

// Last is the name of the field itself.
func (p Path) Last() string { return p[len(p)-1] }

// HasPrefix reports whether the field is the one at prefix, or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String reads spec.triggers[0].type.
func (p Path) String() string { return p.format("[%s]") }

// InSchema leaves out the indexes, and so reads spec.triggers[].type.
func (p Path) InSchema() string { return p.format("[%.0s]") }

func (p Path) format(indexFormat string) string {
	var text strings.Builder
	for _, element := range p {
		if _, isIndex := IndexOf(element); isIndex {
			fmt.Fprintf(&text, indexFormat, element)
		} else {
			text.WriteString("." + element)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// IndexOf returns the item of a list that an element of a path stands for.
func IndexOf(element string) (index int, isIndex bool) {
	index, err := strconv.Atoi(element)
	return index, err == nil && index >= 0
}
