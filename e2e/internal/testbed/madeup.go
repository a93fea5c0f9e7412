package testbed

import (
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/matrix"
)

// withMadeUp returns the scenarios with their made-up values, if there are stand-ins for those to lead to.
func (t *Testbed) withMadeUp(list []Scenario) []Scenario {
	_, unavailable := t.standIns()
	if unavailable != nil {
		return list
	}
	list = slices.Clone(list)
	for i, scenario := range list {
		if scenario.MadeUp != nil && scenario.written == nil {
			filled := *scenario.Scenario
			filled.Steps = scenario.MadeUp.Steps
			list[i].Scenario = &filled
			list[i].written = scenario.Scenario
		}
	}
	return list
}

// asWritten undoes withMadeUp, in place.
func asWritten(list []Scenario) []Scenario {
	for i, scenario := range list {
		if scenario.written != nil {
			list[i].Scenario = scenario.written
			list[i].written = nil
		}
	}
	return list
}

// madeUp names the made-up values that the scenario's steps hold.
func (s Scenario) madeUp() []string {
	if s.written == nil {
		return nil
	}
	return s.MadeUp.Supplied
}

// retryAsWritten takes the objects that crashed KEDA with made-up values along the route without them.
func (u *upgrade) retryAsWritten() {
	crashed := func(answers Answers) bool {
		return answers.Created != nil && judge.Judge(answers.Created).Outcome == matrix.Crash
	}
	u.scenarios = slices.Clone(u.scenarios)
	var again []int
	for i, scenario := range u.scenarios {
		if scenario.MadeUp != nil && slices.ContainsFunc(u.answers[i], crashed) {
			u.scenarios[i].MadeUp = nil
			clear(u.answers[i])
			again = append(again, i)
		}
	}
	if again != nil {
		playAll(u, again)
	}
}
