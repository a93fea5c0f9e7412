package scenarios

import (
	"cmp"
	_ "embed"
	"fmt"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/matrix"
)

//go:embed problems/shared.yaml
var sharedProblemsFile []byte

// sharedProblems are the problems that several scenarios show, by name. A problem that only one
// scenario shows is described in that scenario's file, and has its name.
var sharedProblems = sync.OnceValue(func() map[string]matrix.Problem {
	var problems map[string]matrix.Problem
	if err := yaml.UnmarshalStrict(sharedProblemsFile, &problems); err != nil {
		// The file is part of the program, and every test that loads a scenario reads it.
		panic(fmt.Errorf("scenarios/problems/shared.yaml: %w", err))
	}
	return problems
})

// MainProblem returns the problem that the scenario is about, and its name.
func (s *Scenario) MainProblem() (string, matrix.Problem) {
	if s.Problem != "" {
		return s.Problem, sharedProblems()[s.Problem]
	}
	return s.Name, matrix.Problem{
		Title:      s.Title,
		Source:     s.Source,
		FoundBy:    s.FoundBy,
		Cause:      s.Cause,
		Workaround: s.Workaround,
		Signs:      matrix.Signs{Triggers: s.Triggers, Field: s.Field, Symptoms: s.Symptoms, Patterns: s.Patterns, Frame: s.Frame, UsualCause: s.UsualCause},
	}
}

// ProblemOn returns the problem that the scenario's outcome on a pair is about, and its name.
func (s *Scenario) ProblemOn(kubernetes, keda matrix.Version) (string, matrix.Problem) {
	return s.problemOf(s.KnownOn(kubernetes, keda))
}

// OutcomeOn returns the outcome that the scenario is known to have on a pair that can run.
func (s *Scenario) OutcomeOn(kubernetes, keda matrix.Version) matrix.Outcome {
	if known := s.KnownOn(kubernetes, keda); known != nil {
		return known.Outcome
	}
	return s.Want
}

func (s *Scenario) problemOf(known *Known) (string, matrix.Problem) {
	if known != nil && known.Problem != "" {
		return known.Problem, sharedProblems()[known.Problem]
	}
	return s.MainProblem()
}

// Problems returns every problem that the scenario can show, by name.
func (s *Scenario) Problems() map[string]matrix.Problem {
	problems := map[string]matrix.Problem{}
	if name, problem := s.MainProblem(); cmp.Or(problem.Cause, problem.Workaround) != "" {
		problems[name] = problem
	}
	for _, known := range s.Known {
		if known.Problem != "" {
			problems[known.Problem] = sharedProblems()[known.Problem]
		}
	}
	return problems
}
