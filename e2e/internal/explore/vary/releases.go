package vary

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/scalersource"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// Release is what one KEDA says that it takes.
type Release struct {
	Version matrix.Version
	Schema  matrix.Schema
	Source  *scalersource.Source
}

// Releases are those under test, the oldest first.
type Releases []Release

// IsNewerThan reports whether a case has a field or a trigger that a release lacks and a later one
// has, or a way to pause that the release lacks.
func (all Releases) IsNewerThan(c Case, version matrix.Version) bool {
	i := slices.IndexFunc(all, func(release Release) bool { return release.Version == version })
	if i < 0 {
		return false
	}
	isNewer := func(has func(Release) bool) bool { return !has(all[i]) && slices.ContainsFunc(all[i+1:], has) }
	for _, step := range c.Steps {
		if step.Apply == nil || step.Apply.APIVersion != keda.APIVersion {
			continue
		}
		object := documentOf(step.Apply)
		for _, path := range object.Paths(nil) {
			isNewerPause := strings.HasPrefix(path.Last(), keda.Paused) && !all[i].Source.Has(path.Last())
			if isNewerPause || isNewer(func(release Release) bool { return release.has(object, path) }) {
				return true
			}
		}
	}
	return false
}

func (r Release) has(object *document, path keda.Path) bool {
	switch {
	case path.HasPrefix(triggersPath) && len(path) == triggerDepth:
		return r.Source.Has(object.TypeOf(path))
	case path.HasPrefix(triggersPath) && len(path) == triggerDepth+2 && path[triggerDepth] == "metadata":
		return r.Source.MayRead(object.TypeOf(path[:triggerDepth]), path.Last())
	}
	_, found := r.Schema[schemaKey(object.reference.Kind, path)]
	return found
}

func schemaKey(kind string, path keda.Path) string { return kind + " " + path.InSchema() }

// anyKey stands in a schema for each key of a map.
const anyKey = "*"

// placeOf is the reverse of schemaKey. Its path leads through the first item of each list.
func placeOf(key string) (kind string, path keda.Path) {
	kind, dotted, _ := strings.Cut(key, " ")
	return kind, keda.PathOf(strings.ReplaceAll(dotted, "[]", ".0"))
}

// namesIn returns the names of a block's own fields, sorted.
func (all Releases) namesIn(blockKey string) (names []string) {
	prefix := blockKey + "."
	for _, release := range all {
		for key := range release.Schema {
			if name, isBelow := strings.CutPrefix(key, prefix); isBelow && !strings.ContainsAny(name, ".[") {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fields returns what each release that has a field demands of it.
func (all Releases) fields(key string) (fields []matrix.Field) {
	for _, release := range all {
		if field, found := release.Schema[key]; found {
			fields = append(fields, field)
		}
	}
	return fields
}

// requires reports whether no release takes a block without this field.
func (all Releases) requires(kind string, path keda.Path) bool {
	fields := all.fields(schemaKey(kind, path))
	return fields != nil && !slices.ContainsFunc(fields, func(field matrix.Field) bool { return !field.Required })
}

// keys returns the paths of all CRDs, sorted.
func (all Releases) keys() (keys []string) {
	for _, release := range all {
		for key := range release.Schema {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// parameters returns the keys of a trigger's metadata, each as the newest release describes it.
func (all Releases) parameters(triggerType string) map[string]scalersource.Parameter {
	described := map[string]scalersource.Parameter{}
	for _, release := range all {
		for _, parameter := range release.Source.Parameters(triggerType) {
			if parameter.InMetadata {
				described[parameter.Name] = parameter
			}
		}
	}
	return described
}

// Requiring limits the case to some releases of KEDA, beside its own limits.
func (c Case) Requiring(releases matrix.Range) Case {
	c.Requires.KEDA = bothRanges(c.Requires.KEDA, releases)
	return c
}

// bothRanges is the versions that are in two ranges.
func bothRanges(a, b matrix.Range) matrix.Range {
	if a == "" || b == "" || a == b {
		return max(a, b)
	}
	var alternatives []string
	for first := range strings.SplitSeq(string(a), "||") {
		for second := range strings.SplitSeq(string(b), "||") {
			alternatives = append(alternatives, strings.TrimSpace(first)+", "+strings.TrimSpace(second))
		}
	}
	return matrix.Range(strings.Join(alternatives, " || "))
}
