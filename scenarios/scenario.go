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
	// Frame is a function in the stack of its panic, whose first line many faults share.
	Frame string `yaml:"frame,omitempty"`
	// Triggers are the types of which an object needs one to meet the problem. Without them any may.
	Triggers []string `yaml:"triggers,omitempty"`
	// Field is a JSONPath that the object or its target must have to meet the problem.
	Field string `yaml:"field,omitempty"`

	// Class, if empty, is a trap where the object should be rejected, and else a fault.
	Class    matrix.Class `yaml:"class,omitempty"`
	Requires Requires     `yaml:"requires,omitempty"`
	// Alone keeps other scenarios off the cluster meanwhile. A restart step implies it.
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

// Step is one action. Exactly one of Apply, Delete, Restart, Scale, Metric, Readings and Expect is set.
type Step struct {
	Apply *Object `yaml:"apply,omitempty"`
	// DryRun sends Apply as a server-side dry run.
	DryRun bool `yaml:"dryRun,omitempty"`
	// MayBeRejected lets the scenario go on if the API server refuses Apply.
	MayBeRejected bool `yaml:"mayBeRejected,omitempty"`

	Delete *Reference `yaml:"delete,omitempty"`
	// Restart is "operator".
	Restart string `yaml:"restart,omitempty"`
	// Scale sets the replicas of the subject's target.
	Scale *int `yaml:"scale,omitempty"`

	// Metric is the number that the metric server and the stand-ins return from now on, or "fail".
	Metric string `yaml:"metric,omitempty"`
	// Of limits Metric to the triggers that read ${METRIC_SERVER}/OF or OF.${STAND_IN}.
	Of string `yaml:"of,omitempty"`
	// Times ends a failure once KEDA has met it so often.
	Times int `yaml:"times,omitempty"`

	Readings *Readings `yaml:"readings,omitempty"`
	Expect   *Expect   `yaml:"expect,omitempty"`
}

// Readings are what the target's pods use between them, in percent of one pod's requests.
type Readings struct {
	CPU    int `yaml:"cpu,omitempty"`
	Memory int `yaml:"memory,omitempty"`
}

// Reference names an object in the scenario's namespace. APIVersion may be left out for common kinds.
type Reference struct {
	APIVersion string `yaml:"apiVersion,omitempty"`
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
}

// Expect states the fields of an object, its absence, or how many objects of a kind there are.
// Without a Kind, it states a piece of text that is, or with Absent is not, to be seen.
type Expect struct {
	APIVersion string `yaml:"apiVersion,omitempty"`
	Kind       string `yaml:"kind,omitempty"`
	Name       string `yaml:"name,omitempty"`
	// Fields maps JSONPath expressions, such as spec.replicas, to values; nil means absent.
	Fields map[string]*string `yaml:"fields,omitempty"`
	Absent bool               `yaml:"absent,omitempty"`
	Count  *int               `yaml:"count,omitempty"`
	// Same demands the very objects that the last expect step on them saw, and not new ones.
	Same bool `yaml:"same,omitempty"`
	// Stays demands that it holds without a break until the last step has ended.
	Stays bool `yaml:"stays,omitempty"`

	// These are in an Event, the operator's log, an admission warning, and a request to a stand-in.
	Event   string `yaml:"event,omitempty"`
	Log     string `yaml:"log,omitempty"`
	Warning string `yaml:"warning,omitempty"`
	Request string `yaml:"request,omitempty"`
}

// RunsAlone reports whether the scenario could harm others that ran beside it.
func (s *Scenario) RunsAlone() bool {
	return s.Alone || slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Restart != "" })
}

// SubjectReference returns the ScaledObject or ScaledJob that the outcome is about: the last one
// with Subject's name that is stored or deleted, or else the last one sent as a dry run.
func (s *Scenario) SubjectReference() (subject Reference, found bool) {
	for _, step := range slices.Backward(s.Steps) {
		candidate := step.Delete
		if step.Apply != nil {
			candidate = &step.Apply.Reference
		}
		switch {
		case candidate == nil || !candidate.IsScalable() || (s.Subject != "" && candidate.Name != s.Subject):
		case !step.DryRun:
			return *candidate, true
		case !found:
			subject, found = *candidate, true
		}
	}
	return subject, found
}

// IsScalable reports whether the reference names a ScaledObject or a ScaledJob.
func (r Reference) IsScalable() bool { return r.Kind == "ScaledObject" || r.Kind == "ScaledJob" }
