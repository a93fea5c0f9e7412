package scenarios

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// Requires limits a scenario to the versions that have its feature.
type Requires struct {
	Kubernetes matrix.Range `yaml:"kubernetes,omitempty"`
	KEDA       matrix.Range `yaml:"keda,omitempty"`
	// Architecture is amd64 or arm64, for an outcome that depends on the processor's arithmetic.
	Architecture string `yaml:"architecture,omitempty"`
}

// AdmitsArchitecture takes a name as Go has it.
func (r Requires) AdmitsArchitecture(name string) bool {
	return r.Architecture == "" || r.Architecture == name
}

// Known is a range of pairs on which the outcome is known to differ from the scenario's Want.
type Known struct {
	Kubernetes matrix.Range   `yaml:"kubernetes,omitempty"`
	KEDA       matrix.Range   `yaml:"keda,omitempty"`
	Outcome    matrix.Outcome `yaml:"outcome"`
	// Reason and Symptom keep another failure with the same outcome from passing as this one.
	Reason  AnyOf `yaml:"reason,omitempty"`
	Symptom AnyOf `yaml:"symptom,omitempty"`
	// Problem names the shared problem that these pairs show, if they do not show the scenario's.
	Problem string `yaml:"problem,omitempty"`
	// Cause says which releases brought or ended the problem.
	Cause string `yaml:"cause,omitempty"`
}

// AnyOf holds alternatives. A file gives a list of them, or just one.
type AnyOf []string

// UnmarshalYAML refuses an empty text, which every message would match.
func (a *AnyOf) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	for _, item := range items {
		if item.Kind != yaml.ScalarNode || isBlank(item) {
			return yamlfile.At(item, "this must be some text, or a list of texts; put a text in quotes if it has a colon")
		}
		*a = append(*a, item.Value)
	}
	return nil
}

// MarshalYAML writes a single alternative without a list.
func (a AnyOf) MarshalYAML() (any, error) {
	if len(a) == 1 {
		return a[0], nil
	}
	return []string(a), nil
}

// Applies reports whether the scenario's requirements admit the versions.
func (s *Scenario) Applies(kubernetes, keda matrix.Version) bool {
	return s.Requires.Kubernetes.Contains(kubernetes) && s.Requires.KEDA.Contains(keda)
}

// KnownOn returns the first known range that covers the versions, or nil.
func (s *Scenario) KnownOn(kubernetes, keda matrix.Version) *Known {
	for i, known := range s.Known {
		if known.Kubernetes.Contains(kubernetes) && known.KEDA.Contains(keda) {
			return &s.Known[i]
		}
	}
	return nil
}

// SetVerdict compares one of the scenario's cells with what is expected on its pair.
func (s *Scenario) SetVerdict(versions *matrix.Matrix, cell *matrix.Cell) {
	s.expectationOn(versions, cell.Kubernetes, cell.KEDA).Apply(cell)
}

func (s *Scenario) expectationOn(versions *matrix.Matrix, kubernetes, keda matrix.Version) verdict.Expectation {
	if !s.Applies(kubernetes, keda) {
		return verdict.Expectation{}
	}
	incompatibility := versions.ExpectedIncompatibility(kubernetes, keda)
	if incompatibility != nil && s.Want != matrix.Incompatible {
		return verdict.Expectation{Outcome: matrix.Incompatible, IsKnownIssue: true, Cause: incompatibility.Cause}
	}
	known := s.KnownOn(kubernetes, keda)
	if known == nil || incompatibility != nil {
		return verdict.Expectation{Outcome: s.Want, Reasons: s.WantReason, Symptoms: s.WantSymptom}
	}

	name, problem := s.problemOf(known)
	expectation := verdict.Expectation{
		Outcome:      known.Outcome,
		Reasons:      known.Reason,
		Symptoms:     known.Symptom,
		IsKnownIssue: true,
		Cause:        cmp.Or(known.Cause, problem.Cause),
	}
	// Cells that name one problem count as the same failure. An outcome alone is too little to claim
	// that, and so is a scenario that describes no problem.
	isSpecific := len(known.Reason) > 0 || len(known.Symptom) > 0
	if name != s.Name || isSpecific && problem.Cause != "" {
		expectation.Problem = name
	}
	return expectation
}
