package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/rehearsal"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Upgrade applies a user's objects on one pair, and swaps the programs step by step up to another.
func Upgrade(ctx context.Context, options Options, from, to matrix.Pair, manifests Manifests) (*rehearsal.Rehearsal, error) {
	request, err := newUpgradeRequest(options, from, to)
	if err != nil {
		return nil, err
	}
	input, err := ReadInput(manifests, options, request.route(nil))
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
	if err := e.prepare(input, request.route(nil)); err != nil {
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
	file.notePairs(route)
	e.logRoot = file.begin()
	result := &rehearsal.Rehearsal{Known: *file.results, Settings: recordedSettings(e.settings, request.to)}
	for _, pair := range route {
		result.Steps = append(result.Steps, rehearsal.Step{Kubernetes: e.backend.Patch(pair), KEDA: pair.KEDA.Version, Documented: pair.KEDA.Window.Contains(pair.Kubernetes.Minor)})
	}
	settingsOnRoute := func(s *subject) string {
		return strings.Join(lo.Map(route, func(pair matrix.Pair, _ int) string { return new(e.settingsFor(s, pair)).String() }), "\n")
	}
	subjects := input.subjectsOf(input.Input)
	// Objects that differently set KEDAs serve each follow the route on a cluster of their own.
	for i, alike := range lo.PartitionBy(subjects, settingsOnRoute) {
		result.Objects = append(result.Objects, e.rehearse(ctx, file, route, alike, logSuffix(i))...)
	}
	e.addUnplayed(result, file, route, input)
	file.results.Fields = fieldsOf(subjects)
	file.results.Rehearsal = result.Account()
	return result, file.finish(ctx)
}

// rehearse takes objects that have the same settings along a route.
func (e *Engine) rehearse(ctx context.Context, file *resultsFile, route []matrix.Pair, subjects []*subject, logSuffix string) (objects []rehearsal.Object) {
	upgrade := &testbed.Upgrade{Config: e.testbedConfig()}
	upgrade.Config.Settings = e.withOwn(subjects[0].ownKEDA)
	upgrade.Config.LogSuffix = logSuffix
	upgrade.Route = lo.Map(route, func(pair matrix.Pair, _ int) matrix.Pair { return asSet(e.settingsFor(subjects[0], pair), pair) })
	for i, answers := range followup.Upgrade(ctx, upgrade, e.followUps(), objectsOf(subjects)) {
		object := rehearsal.Object{Name: subjects[i].Name}
		for step, pair := range route {
			object.Answers = append(object.Answers, e.answersOf(subjects[i], pair, answers[step]))
			e.noteSchema(file, pair, answers[step].Manifest)
		}
		objects = append(objects, object)
		file.add(object.Cells()...)
	}
	return objects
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
		steps = lo.Map(steps, func(pair matrix.Pair, _ int) matrix.Pair { return asSet(e.settings, pair) })
		if err := e.fetchKubernetes(ctx, steps); err != nil {
			return nil, err
		}
		// No route can do without its last KEDA, so that comes first.
		failed, err := e.fetchUntilFailure(ctx, slices.Concat(steps[len(steps)-1:], steps))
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

// fetchKubernetes gets the first pair, and then each later Kubernetes, which every route needs. A
// backend fetches only pairs, so each goes with the first KEDA, which is in the cache by then.
func (e *Engine) fetchKubernetes(ctx context.Context, steps []matrix.Pair) error {
	if _, err := e.fetchUntilFailure(ctx, steps[:1]); err != nil {
		return fmt.Errorf("the upgrade was not run, as %s cannot run: %w", steps[0], err)
	}
	pairs := lo.Map(steps[1:], func(step matrix.Pair, _ int) matrix.Pair {
		return matrix.Pair{Kubernetes: step.Kubernetes, KEDA: steps[0].KEDA}
	})
	if failed, err := e.fetchUntilFailure(ctx, pairs); err != nil {
		return fmt.Errorf("the upgrade was not run, as Kubernetes %s cannot be fetched, and no route can skip it: %w", failed.Kubernetes.Minor, err)
	}
	return nil
}

func (e *Engine) fetchUntilFailure(ctx context.Context, pairs []matrix.Pair) (failed matrix.Pair, err error) {
	for _, pair := range pairs {
		if err := e.Fetch(ctx, []matrix.Pair{pair})[0]; err != nil {
			return pair, err
		}
	}
	return matrix.Pair{}, nil
}
