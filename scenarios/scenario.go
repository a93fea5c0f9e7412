// Package scenarios holds the built-in scenario files and reads a user's own.
// docs/scenarios.md describes the format.
package scenarios

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// Scenario is one file: a bug report turned into steps.
type Scenario struct {
	// Name is the file's name without its extension.
	Name string `yaml:"-"`

	FormatVersion int    `yaml:"formatVersion,omitempty"`
	Title         string `yaml:"title"`

	// Problem names the shared problem that the scenario is about. Without it, the next fields
	// describe the scenario's own problem.
	Problem string `yaml:"problem,omitempty"`

	Source     string `yaml:"source,omitempty"`
	Cause      string `yaml:"cause,omitempty"`
	Workaround string `yaml:"workaround,omitempty"`
	// FoundBy is "explore" for a problem that came from no report.
	FoundBy string `yaml:"foundBy,omitempty"`
	// Symptoms are pieces of the cluster's words by which check and explain recognise the problem.
	Symptoms []string `yaml:"symptoms,omitempty"`
	// Patterns are regular expressions, for a symptom that no fixed piece tells from an everyday error.
	Patterns []string `yaml:"patterns,omitempty"`
	// UsualCause is the everyday mistake that gives the same words, if there is one.
	UsualCause string `yaml:"usualCause,omitempty"`
	// Frame is a function in the stack of its panic, whose first line many faults share.
	Frame string `yaml:"frame,omitempty"`
	// Triggers are the types of which an object needs one to meet the problem. Without them any may.
	Triggers []string `yaml:"triggers,omitempty"`
	// Field is a JSONPath that the object or its target must have to meet the problem.
	Field string `yaml:"field,omitempty"`

	// Class, if empty, is a trap where the object should be rejected, and else a fault.
	Class    matrix.Class `yaml:"class,omitempty"`
	Requires Requires     `yaml:"requires,omitempty"`
	// Alone keeps other scenarios off the cluster meanwhile. A restart step implies it, and so
	// does olderSchema.
	Alone bool `yaml:"alone,omitempty"`
	// Subject names the ScaledObject or ScaledJob that the outcome is about, if not the last one
	// that a step applies or deletes.
	Subject string `yaml:"subject,omitempty"`
	Steps   []Step `yaml:"steps"`

	// Want is the outcome of a sound KEDA. WantReason and WantSymptom narrow it, as in a Known.
	Want        matrix.Outcome `yaml:"want"`
	WantReason  AnyOf          `yaml:"wantReason,omitempty"`
	WantSymptom AnyOf          `yaml:"wantSymptom,omitempty"`
	Known       []Known        `yaml:"known,omitempty"`
}

// RunsAlone reports whether the scenario could harm others that ran beside it.
func (s *Scenario) RunsAlone() bool {
	return s.Alone || slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Restart != "" || step.OlderSchema })
}

// HasPods reports whether a step plays the kubelet, so that the scenario's workloads get pods.
func (s *Scenario) HasPods() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Readings != nil || step.Pods != "" })
}

// SubjectReference returns the ScaledObject or ScaledJob that the outcome is about: the last one
// with Subject's name that is stored or deleted, or else the last one sent as a dry run.
func (s *Scenario) SubjectReference() (subject Reference, found bool) {
	for _, step := range slices.Backward(s.Steps) {
		candidate := step.Delete
		if step.Apply != nil {
			candidate = &step.Apply.Reference
		}
		if candidate == nil || !candidate.IsScalable() {
			continue
		}
		if s.Subject != "" && candidate.Name != s.Subject {
			continue
		}
		if !step.DryRun {
			return *candidate, true
		}
		if !found {
			subject = *candidate
			found = true
		}
	}
	return subject, found
}
