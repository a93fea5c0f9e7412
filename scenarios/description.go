package scenarios

import (
	"cmp"
	"io/fs"
	"maps"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// Describe adds the scenarios and their problems to results, so that a report needs no other file.
func Describe(results *matrix.Results, list ...*Scenario) {
	if results.Scenarios == nil {
		results.Scenarios = map[string]matrix.Description{}
	}
	if results.Problems == nil {
		results.Problems = map[string]matrix.Problem{}
	}
	for _, scenario := range list {
		results.Scenarios[scenario.Name] = scenario.description()
		maps.Copy(results.Problems, scenario.Problems())
	}
}

func (s *Scenario) description() matrix.Description {
	defaultClass := matrix.Fault
	if s.Want == matrix.Rejected {
		defaultClass = matrix.Trap
	}
	_, problem := s.MainProblem()
	return matrix.Description{
		Title:      s.Title,
		Source:     problem.Source,
		FoundBy:    problem.FoundBy,
		Cause:      problem.Cause,
		Workaround: problem.Workaround,
		Want:       s.Want,
		Features:   s.features(),
		Class:      cmp.Or(s.Class, defaultClass),
		Signs:      problem.Signs,
		YAML:       s.textUnlessBuiltIn(),
	}
}

// textUnlessBuiltIn returns the file of a user's own scenario, which the readers of a report lack.
// The name tells them apart, because Load refuses a file with the name of a built-in scenario.
func (s *Scenario) textUnlessBuiltIn() string {
	if _, err := fs.Stat(builtIn, s.Name+".yaml"); err == nil {
		return ""
	}
	// If this fails, the command that reproduces a cell asks for the user's own file.
	text, _ := yamlfile.Encode(s)
	return text
}
