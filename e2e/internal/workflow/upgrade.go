package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/backend"
	"github.com/keda-compat/keda-compat/e2e/internal/rehearsal"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/e2e/internal/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

// Upgrade applies a user's objects on one pair, and swaps the programs step by step up to another.
func Upgrade(ctx context.Context, options Options, from, to matrix.Pair, input *Input) (*rehearsal.Rehearsal, error) {
	e, err := newEngine(ctx, options, backend.Request{Upgrade: true})
	if err == nil {
		err = checkRoute(e.Matrix, from, to)
	}
	if err != nil {
		return nil, err
	}
	subjects, err := e.prepare(input)
	if err != nil {
		return nil, err
	}
	route, err := e.fetchRoute(ctx, from, to)
	if err != nil {
		return nil, err
	}
	file, err := e.newResultsFile(checkCommand, e.builtIns, route)
	if err != nil {
		return nil, err
	}
	result := &rehearsal.Rehearsal{Advice: file.results.Scenarios}
	for _, pair := range route {
		result.Steps = append(result.Steps, rehearsal.Step{Kubernetes: e.backend.Patch(pair), KEDA: pair.KEDA.Version, Documented: pair.KEDA.Window.Contains(pair.Kubernetes.Minor)})
	}
	for i, answers := range testbed.Upgrade(ctx, e.testbedConfig(), route, scenariosOf(subjects)) {
		object := rehearsal.Object{Name: subjects[i].Name}
		for step, pair := range route {
			object.Answers = append(object.Answers, e.answersOf(subjects[i], pair, answers[step]))
		}
		result.Objects = append(result.Objects, object)
		file.add(object.Cells()...)
	}
	return result, file.finish()
}

func (e *Engine) answersOf(s *subject, pair matrix.Pair, answers testbed.Answers) rehearsal.Answers {
	cellOf := func(seen *trace.Trace) matrix.Cell {
		if seen == nil {
			return e.notRun(s, pair, e.redactor.String(cmp.Or(answers.Skipped, interrupted)))
		}
		return e.cellOf(s, pair, answers.Setup, seen)
	}
	return rehearsal.Answers{rehearsal.Stored: cellOf(answers.Stored), rehearsal.Reapplied: cellOf(answers.Reapplied), rehearsal.Created: cellOf(answers.Created)}
}

func checkRoute(m *matrix.Matrix, from, to matrix.Pair) error {
	for _, pair := range []matrix.Pair{from, to} {
		if incompatibility := m.ExpectedIncompatibility(pair.Kubernetes.Minor, pair.KEDA.Version); incompatibility != nil {
			return badInput("%s is incompatible, so no upgrade can start or end there. %s", pair, incompatibility.Cause)
		}
	}
	switch {
	case to.Kubernetes.Minor.Compare(from.Kubernetes.Minor) < 0 || to.KEDA.Version.Compare(from.KEDA.Version) < 0:
		return badInput("--to %s is older than --from %s; only upgrades can be rehearsed", to, from)
	case from.Kubernetes == to.Kubernetes && from.KEDA.Version == to.KEDA.Version:
		return badInput("--from and --to are both %s; to try one pair, use `keda-compat check`", from)
	case route(m, from, to, nil) == nil:
		return badInput("the matrix has no way from %s to %s that goes one Kubernetes minor at a time and avoids incompatible pairs", from, to)
	}
	return nil
}

// fetchRoute gets every program of a route, and goes around a KEDA on the way that cannot be had.
func (e *Engine) fetchRoute(ctx context.Context, from, to matrix.Pair) ([]matrix.Pair, error) {
	if err := errors.Join(e.Fetch(ctx, []matrix.Pair{from, to})...); err != nil {
		return nil, fmt.Errorf("the upgrade was not run: %w", err)
	}
	var avoid []matrix.Version
	for failure := error(nil); ; {
		steps := route(e.Matrix, from, to, avoid)
		if steps == nil || ctx.Err() != nil {
			return nil, fmt.Errorf("the upgrade was not run: %w", errors.Join(failure, ctx.Err()))
		}
		errs := e.Fetch(ctx, steps)
		failed := slices.IndexFunc(errs, func(err error) bool { return err != nil })
		if failed < 0 {
			return steps, nil
		}
		failure, avoid = errs[failed], append(avoid, steps[failed].KEDA.Version)
		e.say("notice: %s cannot run, so looking for a way without KEDA %s: %v", steps[failed], steps[failed].KEDA.Version, failure)
	}
}
