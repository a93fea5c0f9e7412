package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/rehearsal"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Upgrade applies a user's objects on one pair, and swaps the programs step by step up to another.
func Upgrade(ctx context.Context, options Options, from, to matrix.Pair, input *Input) (*rehearsal.Rehearsal, error) {
	request, err := newUpgradeRequest(options, from, to)
	if err != nil {
		return nil, err
	}
	e, err := newEngine(ctx, options, backend.Request{Upgrade: true, Network: input.network()})
	if err != nil {
		return nil, err
	}
	request, err = e.upgradeFromSource(request)
	if err != nil {
		return nil, err
	}
	subjects, err := e.prepare(input)
	if err != nil {
		return nil, err
	}
	file, err := e.newResultsFile(checkCommand, e.builtIns, nil)
	if err != nil {
		return nil, err
	}
	defer file.release()
	route, err := e.fetchRoute(ctx, request)
	if err != nil {
		return nil, err
	}
	e.notePairs(file, route)
	e.logRoot = file.begin()
	result := &rehearsal.Rehearsal{Known: *file.results, Settings: file.settings[request.to.KEDA.Version]}
	for _, pair := range route {
		result.Steps = append(result.Steps, rehearsal.Step{Kubernetes: e.backend.Patch(pair), KEDA: pair.KEDA.Version, Documented: pair.KEDA.Window.Contains(pair.Kubernetes.Minor)})
	}
	for i, answers := range testbed.Upgrade(ctx, e.testbedConfig(), route, scenariosOf(subjects)) {
		object := rehearsal.Object{Name: subjects[i].Name}
		for step, pair := range route {
			object.Answers = append(object.Answers, e.answersOf(subjects[i], pair, answers[step]))
			e.noteSchema(file, pair, answers[step].Manifest)
		}
		result.Objects = append(result.Objects, object)
		file.add(object.Cells()...)
	}
	e.addUnplayed(result, file, route, input)
	return result, file.finish(ctx)
}

func (e *Engine) answersOf(s *subject, pair matrix.Pair, answers testbed.Answers) verdict.Answers {
	cellOf := func(seen *trace.Trace) matrix.Cell {
		if seen == nil {
			return e.notRun(s, pair, e.redactor.String(cmp.Or(answers.Skipped, interrupted)))
		}
		return e.cellOf(s, pair, answers.Setup, seen)
	}
	return verdict.Answers{verdict.Stored: cellOf(answers.Stored), verdict.Reapplied: cellOf(answers.Reapplied), verdict.Created: cellOf(answers.Created)}
}

// fetchRoute says the route, and then gets its programs. Unless the user has chosen them, it goes
// around a KEDA on the way that cannot be had.
func (e *Engine) fetchRoute(ctx context.Context, request *upgradeRequest) ([]matrix.Pair, error) {
	var avoid []matrix.Version
	steps := request.route(nil)
	for {
		e.say("%s", request.describe(steps))
		steps = e.asSet(steps)
		// No route can do without its ends, so they come first.
		failed, err := e.fetchUntilFailure(ctx, append([]matrix.Pair{steps[0], steps[len(steps)-1]}, steps...))
		if err == nil {
			return steps, nil
		}
		avoid = append(avoid, failed.KEDA.Version)
		steps = request.route(avoid)
		if steps == nil || ctx.Err() != nil {
			return nil, fmt.Errorf("the upgrade was not run, as %s cannot run: %w", failed, err)
		}
		e.say("notice: %s cannot run, so taking a way without KEDA %s: %v", failed, failed.KEDA.Version, err)
	}
}

func (e *Engine) fetchUntilFailure(ctx context.Context, pairs []matrix.Pair) (matrix.Pair, error) {
	for _, pair := range pairs {
		if err := e.Fetch(ctx, []matrix.Pair{pair})[0]; err != nil {
			return pair, err
		}
	}
	return matrix.Pair{}, nil
}
