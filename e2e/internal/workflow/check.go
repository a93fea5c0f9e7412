package workflow

import (
	"context"

	"github.com/keda-compat/keda-compat/matrix"
)

// checkCommand marks results that are about a user's objects.
const checkCommand = "check"

// Check tries a user's objects on pairs.
func (e *Engine) Check(ctx context.Context, pairs []matrix.Pair, input *Input) (*matrix.Results, error) {
	subjects, err := e.prepare(input)
	if err != nil {
		return nil, err
	}
	file, err := e.newResultsFile(checkCommand, e.builtIns, pairs)
	if err != nil {
		return nil, err
	}
	results, err := e.playPairs(ctx, file, pairs, subjects, e.PlayAll)
	if err != nil {
		return results, err
	}
	return results, e.saveScenarios(input, results.Cells)
}
