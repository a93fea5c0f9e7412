package subject

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
)

// find returns the version of an object in the try's namespace that goes with it, or nil.
func (t *try) find(group, kind, name string) *build.Object {
	if own := t.findInGroup(t.namespaces(), group, kind, name); own != nil {
		return own
	}
	if t.isRenamed(group, kind, name) {
		return nil
	}
	return t.choose(t.Versions[document.NewID(group, kind, t.namespace, name)])
}

// isRenamed is for an object that the try's own build lacks. kustomize does not know the references
// in KEDA's objects, so a prefix or a hash breaks them, and nothing that is made up may hide that.
func (t *try) isRenamed(group, kind, name string) bool {
	return t.newName(group, kind, name) != ""
}

func (t *try) newName(group, kind, name string) string {
	return t.object.Bundle.NewName(document.NewID(group, kind, t.namespace, name))
}

// findInGroup looks only among the bundles that surely share a cluster with the try's object.
func (t *try) findInGroup(namespaces []string, group, kind, name string) *build.Object {
	for _, namespace := range namespaces {
		versions := lo.Filter(t.Versions[document.NewID(group, kind, namespace, name)], func(o *build.Object, _ int) bool {
			return o.Bundle.Group() == t.object.Bundle.Group()
		})
		if found := t.choose(versions); found != nil {
			return found
		}
	}
	return nil
}

// findIn returns a Secret or a ConfigMap from the first of the namespaces that has it.
func (t *try) findIn(namespaces []string, kind, name string) *build.Object {
	for _, namespace := range namespaces {
		if found := t.choose(t.Versions[document.NewID("", kind, namespace, name)]); found != nil {
			return found
		}
	}
	return nil
}

// choose takes the first of the nearest versions, and leaves the others to further tries.
func (t *try) choose(versions []*build.Object) *build.Object {
	for _, o := range versions {
		if _, isKnown := t.wasTaken[o]; !isKnown {
			t.wasTaken[o] = false
		}
	}
	// To ask this of every version would be slow in a large repository, and is seldom needed.
	belongsElsewhere := func(o *build.Object) bool { return t.BelongsElsewhere(o, t.object) }
	nearest := build.Nearest(versions, t.object.Bundle)
	if slices.ContainsFunc(nearest, belongsElsewhere) {
		others := lo.Reject(versions, func(o *build.Object, _ int) bool { return belongsElsewhere(o) })
		nearest = build.Nearest(others, t.object.Bundle)
	}
	// What the try has taken so far breaks a tie, so that it stays within one environment.
	for _, taken := range slices.Concat(t.chosen, t.borrowed) {
		nearest = build.Nearest(nearest, taken.Bundle)
	}
	var distinct []*build.Object
	for _, o := range nearest {
		t.wasTaken[o] = true
		if !slices.ContainsFunc(distinct, func(other *build.Object) bool { return o.Equals(other.Document) }) {
			distinct = append(distinct, o)
		}
	}
	if len(distinct) > 1 {
		for _, other := range distinct[1:] {
			t.alternatives = append(t.alternatives, append(slices.Clone(t.chosen), other))
		}
		t.chosen = append(slices.Clone(t.chosen), distinct[0])
	}
	return lo.FirstOrEmpty(distinct)
}

func (p *planner) passedOver() (origins []string) {
	for o, wasTaken := range p.wasTaken {
		isTakenCopy := func(other *build.Object) bool { return p.wasTaken[other] && o.Equals(other.Document) }
		if !wasTaken && !o.IsScalable() && !slices.ContainsFunc(p.Versions[o.ID()], isTakenCopy) {
			origins = append(origins, o.Origin())
		}
	}
	return origins
}
