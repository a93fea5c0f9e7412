package scenarios

import "github.com/keda-compat/keda-compat/matrix"

// Description is what results and reports say about the scenario.
func (s *Scenario) Description() matrix.Description {
	return matrix.Description{Title: s.Title, Source: s.Source, Cause: s.Cause, Workaround: s.Workaround}
}
