package httpapi

import (
	"regexp"
	"strings"
)

// step is one part of a valueLocation.
type step struct {
	kind stepKind
	key  string
	// value is what the key must have in the item that a filter picks.
	value string
}

// stepKind is zero for a field, and for an index: every reader takes "0" for a key where it meets an object.
type stepKind int

const (
	// filterStep picks an item of a list.
	filterStep stepKind = iota + 1
	// countStep is the length of a list.
	countStep
)

var (
	// jsonField leaves out GJSON's operators, and JSONPath's, which no real document has in its keys.
	jsonField  = regexp.MustCompile(`^((?:[^.*?|#@!$\\\[\]{}()]|\\.)+)(?:\.|$)`)
	jsonFilter = regexp.MustCompile(`^#\(\s*(\w[\w-]*)\s*==?\s*"([^"\\]*)"\s*\)\.`)
	escaped    = regexp.MustCompile(`\\(.)`)
	plainField = regexp.MustCompile(`^[^$\\\[\]]+$`)
)

// jsonSteps reads the part of GJSON's path syntax for which a document can be built:
// keys, indexes, #(key=="value") and a final #.
func jsonSteps(location string) ([]step, bool) {
	if location == "" || strings.HasSuffix(location, ".") {
		return nil, false
	}
	var steps []step
	for rest := location; rest != ""; {
		field := jsonField.FindStringSubmatch(rest)
		filter := jsonFilter.FindStringSubmatch(rest)
		switch {
		case rest == "#":
			return append(steps, step{kind: countStep}), true
		case filter != nil:
			steps = append(steps, step{kind: filterStep, key: filter[1], value: filter[2]})
			rest = rest[len(filter[0]):]
		case field != nil:
			steps = append(steps, step{key: escaped.ReplaceAllString(field[1], "$1")})
			rest = rest[len(field[0]):]
		default:
			return nil, false
		}
	}
	return steps, true
}

// dottedSteps reads a location in YAML or XML, which is only keys between dots.
func dottedSteps(location string) ([]step, bool) {
	var steps []step
	for key := range strings.SplitSeq(location, ".") {
		if !plainField.MatchString(key) {
			return nil, false
		}
		steps = append(steps, step{key: key})
	}
	return steps, true
}
