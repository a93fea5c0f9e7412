package finding

import (
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// BuiltIns recognises a finding that a built-in scenario shows already.
type BuiltIns struct {
	list []*scenarios.Scenario
	// problems holds the signatures of each scenario's recorded cells.
	problems map[string]map[string]bool
}

// NewBuiltIns learns what each scenario shows from the recorded cells of the published run.
func NewBuiltIns(list []*scenarios.Scenario, recorded []matrix.Cell) BuiltIns {
	b := BuiltIns{list, map[string]map[string]bool{}}
	for _, cell := range recorded {
		if b.problems[cell.Scenario] == nil {
			b.problems[cell.Scenario] = map[string]bool{}
		}
		b.problems[cell.Scenario][cell.Signature] = true
	}
	return b
}

// Showing names a scenario that is known for the same outcome on the claim's bad pair, after the
// same history, and for the same reason. It is empty if there is none.
func (b BuiltIns) Showing(c Claim, p Played) string {
	pair, seen := p.Pairs[c.Bad], p.Seen[c.Bad].AsScenario
	name, fewest := "", 0
	for _, scenario := range b.list {
		known := scenario.KnownOn(pair.Kubernetes.Minor, pair.KEDA.Version)
		own := vary.CaseOf(scenario)
		if known == nil || known.Outcome != seen.Outcome || own.LastApply() < 0 || own.History() != c.Case.History() || own.Subject.Kind != c.Case.Subject.Kind {
			continue
		}
		_, problem := scenario.ProblemOn(pair.Kubernetes.Minor, pair.KEDA.Version)
		// Of several, the one with the least else in it is the nearest.
		if others := len(lo.Without(own.Fields(), c.Case.Fields()...)); b.hasSameReason(scenario, problem, c, seen) && (name == "" || others < fewest) {
			name, fewest = scenario.Name, others
		}
	}
	return name
}

func (b BuiltIns) hasSameReason(scenario *scenarios.Scenario, problem matrix.Problem, c Claim, seen judge.Judgement) bool {
	if problem.Triggers != nil && !lo.Some(problem.Triggers, c.Case.TriggerTypes()) {
		return false
	}
	// Such words fit many faults, so the scenario must also have all that the finding could not do without.
	if seen.Outcome == matrix.Wrong || strings.Contains(seen.Quote, "runtime error") {
		return lo.Every(vary.CaseOf(scenario).Fields(), c.Case.Fields()) && (seen.Outcome != matrix.Wrong || c.Case.HasCounts() == vary.CaseOf(scenario).HasCounts())
	}
	for signature := range b.problems[scenario.Name] {
		if verdict.RootCause(signature) == verdict.RootCause(seen.Signature()) {
			return true
		}
	}
	return explain.Shows(problem, seen.Message())
}
