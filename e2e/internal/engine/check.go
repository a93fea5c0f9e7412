package engine

import (
	"context"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// checkCommand marks results that are about a user's objects.
const checkCommand = "check"

// Check tries a user's objects on pairs.
func (e *Engine) Check(ctx context.Context, pairs []matrix.Pair, input *Input) (*matrix.Results, error) {
	pairs = e.pairsFromSource(pairs)
	if e.Baseline != nil {
		input.gate.Baseline = verdict.NewBaseline(e.Baseline.Cells)
	}
	if err := e.prepare(input, pairs); err != nil {
		return nil, err
	}
	file, err := e.newResultsFile(checkCommand, e.builtIns, pairs)
	if err != nil {
		return nil, err
	}
	defer e.sayAccount(input, pairs)
	subjects := input.subjectsOn(pairs)
	file.results.Fields = fieldsOf(subjects)
	if base := input.base; base != nil {
		file.results.Base = &matrix.Base{Name: base.name, Unchanged: len(base.unchanged)}
		for _, notice := range base.notices {
			e.say("notice: %s", notice)
		}
	}
	results, err := e.playPairs(ctx, file, pairs, subjects, e.PlayAll)
	if err != nil {
		return results, err
	}
	e.adviseOnBaseline(input.gate.Baseline, results.Cells)
	return results, e.saveScenarios(input, results.Cells)
}

// adviseOnBaseline says when the baseline, if there is one, no longer fits the objects.
func (e *Engine) adviseOnBaseline(baseline verdict.Baseline, cells []matrix.Cell) {
	if baseline != nil && !baseline.HoldsAny(cells) {
		e.say("notice: the baseline holds none of these objects, so it accepts nothing")
	}
	for _, cell := range cells {
		if baseline.IsStaleFor(cell) {
			e.say("notice: %s is fine on %s/%s now; renew the baseline, which would still accept its old problem", cell.Scenario, cell.Kubernetes.Minor(), cell.KEDA)
		}
	}
}
