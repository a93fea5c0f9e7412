package explain

import (
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Resemblance names the known problem that a user's object shows in a cell, and a scenario that is
// about that problem. Either is empty if there is none.
//
// The cell's message counts only for a problem that one of the scenarios shows with that outcome on
// that pair, since the same words can have another cause elsewhere. The warnings of an object that
// is fine count on any pair, because scenarios do not say where they warn.
func Resemblance(known []*scenarios.Scenario, object *scenarios.Scenario, cell matrix.Cell) (problem, scenario string) {
	isFine := verdict.ReasonOf(cell).IsFine()
	candidates := map[string]matrix.Problem{}
	for _, s := range known {
		if isFine {
			maps.Copy(candidates, s.Problems())
		} else if s.Applies(cell.Kubernetes, cell.KEDA) && s.OutcomeOn(cell.Kubernetes, cell.KEDA) == cell.Outcome {
			name, shown := s.ProblemOn(cell.Kubernetes, cell.KEDA)
			candidates[name] = shown
		}
	}
	maps.DeleteFunc(candidates, func(_ string, candidate matrix.Problem) bool { return !canMeet(object, candidate) })

	if isFine {
		problem = warnedOf(candidates, cell)
	} else {
		problem = bestMatch(candidates, cell.Message)
	}
	for _, s := range known {
		if main, _ := s.MainProblem(); problem != "" && main == problem {
			return problem, s.Name
		}
	}
	return problem, ""
}

// canMeet reports whether an object has the trigger and the field without which the problem cannot arise.
func canMeet(object *scenarios.Scenario, problem matrix.Problem) bool {
	if problem.Field != "" && len(object.ValuesAt(problem.Field)) == 0 {
		return false
	}
	if len(problem.Triggers) == 0 {
		return true
	}
	return slices.ContainsFunc(object.ValuesAt("spec.triggers[*].type"), func(triggerType string) bool {
		return slices.Contains(problem.Triggers, triggerType)
	})
}
