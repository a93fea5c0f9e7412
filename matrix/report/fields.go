package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// fieldChange is what an upgrade does to one field of KEDA's CRDs.
type fieldChange struct {
	// Change is "removed", "restricted", "default" or "added".
	Change string `json:"change"`
	Field  string `json:"field"`
	How    string `json:"how,omitempty"`
}

// fieldChanges lists those that can hurt first. A field stands for all that is below it.
func fieldChanges(before, after matrix.Schema) []fieldChange {
	var removed, restricted, defaults, added []fieldChange
	for _, path := range pathsOf(before) {
		if isTopmostMissing(after, path) {
			removed = append(removed, fieldChange{Change: "removed", Field: path})
		}
	}
	for _, path := range pathsOf(after) {
		is := after[path]
		was, existed := before[path]
		_, hadParent := before[parentOf(path)]
		switch {
		case !existed && hadParent && is.Required:
			restricted = append(restricted, fieldChange{"restricted", path, "new, and required"})
		case isTopmostMissing(before, path):
			added = append(added, fieldChange{Change: "added", Field: path})
		case existed:
			if how := restrictions(was, is); how != nil {
				restricted = append(restricted, fieldChange{"restricted", path, strings.Join(how, "; ")})
			}
			if was.Default != is.Default {
				defaults = append(defaults, fieldChange{"default", path, cmp.Or(was.Default, "none") + " → " + cmp.Or(is.Default, "none")})
			}
		}
	}
	return slices.Concat(removed, restricted, defaults, added)
}

// pathsOf has the kinds that most users write first.
func pathsOf(schema matrix.Schema) []string {
	rank := func(path string) int {
		kind, _, _ := strings.Cut(path, " ")
		return -slices.Index([]string{"TriggerAuthentication", "ScaledJob", "ScaledObject"}, kind)
	}
	return slices.SortedFunc(maps.Keys(schema), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
}

// parentOf is empty for a kind's spec.
func parentOf(path string) string {
	if list, isItem := strings.CutSuffix(path, "[]"); isItem {
		return list
	}
	return path[:max(0, strings.LastIndex(path, "."))]
}

// isTopmostMissing reports whether a schema lacks a field, and has the field above it.
func isTopmostMissing(schema matrix.Schema, path string) bool {
	_, has := schema[path]
	_, hasParent := schema[parentOf(path)]
	return !has && (hasParent || parentOf(path) == "")
}

// restrictions words each way in which a field accepts less than it did.
func restrictions(was, is matrix.Field) []string {
	var how []string
	if is.Type != "" && was.Type != is.Type {
		how = append(how, "must be of type "+is.Type)
	}
	if is.Required && !was.Required {
		how = append(how, "required")
	}
	bounded := map[string]string{"string": "length ", "array": "items "}[is.Type]
	if is.Min != nil && (was.Min == nil || *is.Min > *was.Min) {
		how = append(how, fmt.Sprint(bounded, "at least ", *is.Min))
	}
	if is.Max != nil && (was.Max == nil || *is.Max < *was.Max) {
		how = append(how, fmt.Sprint(bounded, "at most ", *is.Max))
	}
	lost := lo.Without(was.Enum, is.Enum...)
	if is.Enum != nil && was.Enum == nil {
		how = append(how, "one of "+strings.Join(is.Enum, ", "))
	} else if is.Enum != nil && len(lost) > 0 {
		how = append(how, "no longer "+strings.Join(lost, ", "))
	}
	if is.Pattern != "" && is.Pattern != was.Pattern {
		how = append(how, "must match "+is.Pattern)
	}
	for _, rule := range lo.Without(is.Rules, was.Rules...) {
		how = append(how, "must satisfy "+rule)
	}
	return how
}

// fieldsBetween compares two releases' CRDs, or says why it cannot. The list is never nil, for the sake of JSON.
func (x *index) fieldsBetween(from, to matrix.Version) (changes []fieldChange, note string) {
	for _, keda := range []matrix.Version{from, to} {
		if from != to && x.Schemas[keda] == nil {
			return []fieldChange{}, fmt.Sprintf("Not compared: these results do not hold the CRDs of KEDA %s.", keda)
		}
	}
	changes = fieldChanges(x.Schemas[from], x.Schemas[to])
	if x.Fields != nil {
		changes = filter(changes, x.touchesObjects)
		if len(changes) == 0 {
			return []fieldChange{}, "No field that these objects use is added, removed or restricted."
		}
	}
	if len(changes) == 0 {
		return []fieldChange{}, "No field is added, removed or restricted."
	}
	return changes, "A removed field is dropped from what you apply, and a value past a restriction is refused. A trigger's metadata has no schema."
}

// touchesObjects holds for a field that a checked object sets, and for one that it gets a default
// for or must now set.
func (x *index) touchesObjects(change fieldChange) bool {
	needsNoValue := change.Change == "default" || change.Change == "restricted" && strings.Contains(change.How, "required")
	return slices.Contains(x.Fields, change.Field) || needsNoValue && slices.Contains(x.Fields, parentOf(change.Field))
}

func fieldDetails(changes []fieldChange) []detail {
	var details []detail
	for _, c := range changes {
		details = append(details, prose(c.Change, strings.TrimSuffix(c.Field+": "+c.How, ": "))...)
	}
	return details
}
