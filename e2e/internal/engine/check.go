package engine

import (
	"context"
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// checkCommand marks results that are about a user's objects.
const checkCommand = "check"

// Check tries a user's objects on pairs.
func (e *Engine) Check(ctx context.Context, pairs []matrix.Pair, input *Input) (*matrix.Results, error) {
	pairs = e.pairsFromSource(pairs)
	subjects, err := e.prepare(input)
	if err != nil {
		return nil, err
	}
	file, err := e.newResultsFile(checkCommand, e.builtIns, pairs)
	if err != nil {
		return nil, err
	}
	defer e.sayAccount(input, pairs)
	results, err := e.playPairs(ctx, file, pairs, slices.Concat(subjects, input.untried(), input.outdated(pairs)), e.PlayAll)
	if err != nil {
		return results, err
	}
	return results, e.saveScenarios(input, results.Cells)
}
