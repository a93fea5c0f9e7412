// Package vary makes the cases that explore tries: sound objects, changed as people might change
// them. It has no cluster and no clock, so that a seed always gives the same cases.
package vary

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Case is a scenario that expects nothing. Its expect steps, the counts and the check of
// its Jobs, only ask. It is never changed in place.
type Case struct {
	Steps    []scenarios.Step
	Requires scenarios.Requires
	Subject  scenarios.Reference
	// Start names the sound object that it was made from.
	Start string

	// change is the last change that was made to the subject, and before holds the steps without it.
	change change
	before []scenarios.Step
	// variation is what made the change. It is nil for a case that was derived from another one.
	variation *variation
}

// change is a field with its new value.
type change struct {
	path keda.Path
	to   keda.Value
}

// ID is equal for cases that take the same steps.
type ID uint64

// ID is a hash, so that hours of cases can be told apart in little memory.
func (c Case) ID() ID {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(c.Steps) // Steps are plain data.
	return ID(hash.Sum64())
}

// Scenario is the case under a name.
func (c Case) Scenario(name string) *scenarios.Scenario {
	scenario := &scenarios.Scenario{Name: name, Requires: c.Requires, Steps: c.Steps}
	if last, _ := scenario.SubjectReference(); last != c.Subject {
		scenario.Subject = c.Subject.Name
	}
	return scenario
}

// CaseOf is a scenario as it stands.
func CaseOf(scenario *scenarios.Scenario) Case {
	subject, _ := scenario.SubjectReference()
	return Case{Steps: scenario.Steps, Requires: scenario.Requires, Subject: subject, Start: scenario.Name}
}

func (c Case) appliesSubject(step scenarios.Step) bool {
	return step.Apply != nil && step.Apply.Reference == c.Subject
}

// LastApply is the index of the step that holds the subject's last manifest.
func (c Case) LastApply() int {
	for i, step := range slices.Backward(c.Steps) {
		if c.appliesSubject(step) {
			return i
		}
	}
	return -1
}

func (c Case) subject() *document { return documentOf(c.Steps[c.LastApply()].Apply) }

// edited changes each manifest of one object.
func (c Case) edited(object scenarios.Reference, edit func(*document)) Case {
	c.Steps = slices.Clone(c.Steps)
	for i, step := range c.Steps {
		if step.Apply != nil && step.Apply.Reference == object {
			manifest := documentOf(step.Apply)
			edit(manifest)
			c.Steps[i].Apply = manifest.object()
		}
	}
	return c
}

// changed sets a field of the subject, and remembers how it was.
func (c Case) changed(path keda.Path, to keda.Value) Case {
	c.change = change{path, to}
	c.before = c.Steps
	return c.edited(c.Subject, func(subject *document) { subject.Set(path, to) })
}

// Change names the field that was varied, and its value, which is empty if it was left out. The
// field is empty if no manifest shows the change any longer. An extreme metric counts as the change.
func (c Case) Change() (field, newValue string) {
	if metric, _ := c.Extreme(); metric != "" {
		return "metric", metric
	}
	path, to := c.change.path, c.change.to
	if isDeepInJob(path) && to != keda.Absent {
		return c.changeInJob()
	}
	if path == nil || slices.Equal(path, triggersPath) && to != "[]" {
		return "", ""
	}
	for _, step := range c.Steps {
		if !c.appliesSubject(step) {
			continue
		}
		if manifest := documentOf(step.Apply); manifest.Get(path) == to && manifest.Has(path[:len(path)-1]) {
			// An annotation goes by its name alone.
			name := strings.TrimSuffix(path.InSchema(), "[]")
			return name[strings.LastIndexAny(name, "./")+1:], string(to)
		}
	}
	return "", ""
}

// TriggerTypes lists the types of the subject's triggers, in order.
func (c Case) TriggerTypes() []string {
	return keda.ReadScalable(c.Steps[c.LastApply()].Apply.JSON).TriggerTypes()
}

// Fields lists the subject's paths, its types of trigger, and what is extreme about its metric. It
// leaves out what only shortens timers.
func (c Case) Fields() []string {
	subject := c.subject()
	fields := c.TriggerTypes()
	for _, path := range subject.Paths(nil) {
		if !isTimer(path) {
			fields = append(fields, path.InSchema())
		}
	}
	if _, sort := c.Extreme(); sort != "" {
		fields = append(fields, sort)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func (c Case) uses(placeholder string) bool {
	return slices.ContainsFunc(c.Steps, func(step scenarios.Step) bool {
		return step.Apply != nil && strings.Contains(string(step.Apply.JSON), placeholder)
	})
}

func (c Case) hasServer() bool { return c.uses(standInHost) || c.uses(metricServer) }

const (
	standInHost  = "${STAND_IN}"
	metricServer = "${METRIC_SERVER}"
)

// withObjects adds the objects that the case lacks, before its other steps.
func (c Case) withObjects(objects ...*scenarios.Object) Case {
	var added []scenarios.Step
	for _, object := range objects {
		if !c.applies(object.Reference) {
			added = append(added, scenarios.Step{Apply: object})
		}
	}
	c.Steps = slices.Concat(added, c.Steps)
	return c
}

func (c Case) applies(object scenarios.Reference) bool {
	return slices.ContainsFunc(c.Steps, func(step scenarios.Step) bool { return step.Apply != nil && step.Apply.Reference == object })
}

// others returns the objects that it applies beside the subject.
func (c Case) others() (objects []*scenarios.Object) {
	for _, step := range c.Steps {
		if step.Apply != nil && !c.appliesSubject(step) {
			objects = append(objects, step.Apply)
		}
	}
	return objects
}
