package vary

import (
	"slices"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Removal is a part that a case might do without: a step, or a field in all manifests of an object.
type Removal struct {
	step   int
	object scenarios.Reference
	field  keda.Path
}

// Removals lists all that could go, each block before its fields.
func (all Releases) Removals(c Case) (removals []Removal) {
	for i, step := range c.Steps {
		// Without a manifest there is nothing to judge.
		if !c.appliesSubject(step) || c.Without(Removal{step: i}).LastApply() >= 0 {
			removals = append(removals, Removal{step: i})
		}
	}
	for _, step := range c.Steps {
		if step.Apply == nil {
			continue
		}
		object := documentOf(step.Apply)
		for _, path := range object.Paths(nil) {
			removal := Removal{object: object.reference, field: path}
			if !all.mustStay(c, object, path) && !slices.ContainsFunc(removals, removal.equals) {
				removals = append(removals, removal)
			}
		}
	}
	return removals
}

func (r Removal) equals(other Removal) bool {
	return r.object == other.object && slices.Equal(r.field, other.field)
}

func (all Releases) mustStay(c Case, object *document, path keda.Path) bool {
	switch path.String() {
	case "apiVersion", "kind", "metadata", "metadata.name", "spec":
		return true
	case "spec.pollingInterval":
		// Replicas and Jobs are only at rest after some polls.
		return c.HasCounts() || c.hasJobCheck()
	}
	return object.reference == c.Subject && c.jobCheckNeeds(path) || all.requires(object.reference.Kind, path)
}

// Without returns the case less some parts, which must be in the order that Removals gave.
func (c Case) Without(removals ...Removal) Case {
	// They are made from the end, so that no removal shifts the index of another.
	for _, removal := range slices.Backward(removals) {
		if removal.field == nil {
			c.Steps = slices.Delete(slices.Clone(c.Steps), removal.step, removal.step+1)
		} else {
			c = c.edited(removal.object, func(object *document) { object.Set(removal.field, keda.Absent) })
		}
	}
	return c
}

// IsPlayable reports whether a scenario file could hold the case: each step has something to act on.
func (c Case) IsPlayable() bool {
	hasServer := c.hasServer()
	isStored := false
	for _, step := range c.Steps {
		if step.Metric != "" && !hasServer || (step.Delete != nil || step.Times > 0) && !isStored {
			return false
		}
		if step.Of != "" && !c.uses(metricServer+"/"+step.Of) && !c.uses(step.Of+"."+standInHost) {
			return false
		}
		isStored = c.appliesSubject(step) || isStored && step.Delete == nil
	}
	return c.LastApply() >= 0
}
