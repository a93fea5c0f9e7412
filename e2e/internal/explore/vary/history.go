package vary

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// History lists what happens to the subject after it is created, as in "delete, apply". It is
// empty for a case that only creates it.
func (c Case) History() string {
	var actions []string
	for _, step := range c.Steps {
		switch {
		case c.appliesSubject(step):
			actions = append(actions, "apply")
		case actions == nil:
		case step.Delete != nil:
			actions = append(actions, "delete")
		case step.Restart != "":
			actions = append(actions, "restart")
		}
	}
	return strings.Join(actions[min(1, len(actions)):], ", ")
}

// Fresh is a history's last manifest, applied with no past. One that ends in a delete has none.
func (c Case) Fresh() (fresh Case, exists bool) {
	history := c.History()
	last := c.LastApply()
	if history == "" || slices.ContainsFunc(c.Steps[last:], func(step scenarios.Step) bool { return step.Delete != nil }) {
		return Case{}, false
	}
	fresh = Case{Requires: c.Requires, Subject: c.Subject, Start: c.Start}
	for i, step := range c.Steps {
		isPast := i < last && (c.appliesSubject(step) || step.Expect != nil)
		if !isPast && step.Delete == nil && step.Restart == "" {
			fresh.Steps = append(fresh.Steps, step)
		}
	}
	return fresh, true
}

// after puts steps between an earlier form of the case and its own manifest.
func (c Case) after(earlier []scenarios.Step, between ...scenarios.Step) Case {
	first := Case{Steps: earlier, Subject: c.Subject}
	c = c.withObjects(first.others()...)
	c.Steps = slices.Insert(slices.Clone(c.Steps), c.LastApply(), append([]scenarios.Step{earlier[first.LastApply()]}, between...)...)
	c.variation = nil
	return c
}

// undone is the case before its change.
func (c Case) undone() Case {
	c.Steps, c.before = c.before, nil
	return c
}

func (c Case) deletion() scenarios.Step { return scenarios.Step{Delete: &c.Subject} }

// These four make or undo a case's change, by an edit or by a delete and a create.
func (c Case) editedIn() Case      { return c.after(c.before) }
func (c Case) editedOut() Case     { return c.undone().after(c.Steps) }
func (c Case) recreatedWith() Case { return c.after(c.before, c.deletion()) }
func (c Case) recreatedWithout() Case {
	return c.undone().after(c.Steps, c.deletion())
}

func (c Case) then(step scenarios.Step) Case {
	c.Steps = append(slices.Clone(c.Steps), step)
	c.variation = nil
	return c
}

func (c Case) deleted() Case   { return c.then(c.deletion()) }
func (c Case) restarted() Case { return c.then(scenarios.Step{Restart: "operator"}) }

func annotation(key string) keda.Path { return keda.Path{"metadata", "annotations", key} }

// pausedAndResumed has a pause between two equal manifests.
func (c Case) pausedAndResumed(suffix, to string) Case {
	paused := c.changed(annotation(keda.Paused+suffix), keda.ValueOf(to))
	return c.after(c.Steps, paused.Steps[paused.LastApply()])
}

// historyVariations pause, delete and recreate sound objects, and make or undo a valid change.
func historyVariations(starts []Case, changes []*variation) (all []*variation) {
	for _, kind := range []string{keda.ScaledObject, keda.ScaledJob} {
		if suited := where(starts, func(c Case) bool { return c.Subject.Kind == kind }); len(suited) > 0 {
			all = append(all, &variation{starts: suited, ways: []way{
				func(start Case, _ *rand.Rand) Case { return start.deleted() },
				func(start Case, _ *rand.Rand) Case { return start.after(start.Steps, start.deletion()) },
				func(start Case, _ *rand.Rand) Case { return start.pausedAndResumed("", "true") },
				func(start Case, _ *rand.Rand) Case { return start.pausedAndResumed("-replicas", "0") },
				func(start Case, _ *rand.Rand) Case { return start.pausedAndResumed("-replicas", "2") },
			}})
		}
	}
	valid := withoutSlips(changes)
	if len(valid) == 0 {
		return all
	}
	for _, history := range []func(Case) Case{Case.editedIn, Case.editedOut, Case.recreatedWith, Case.recreatedWithout, Case.deleted} {
		all = append(all, &variation{starts: starts, ways: []way{func(start Case, random *rand.Rand) Case {
			v := pick(valid, random)
			if changed := pick(v.ways, random)(pick(v.starts, random), random); changed.before != nil {
				return history(changed)
			}
			return start
		}}})
	}
	return all
}
