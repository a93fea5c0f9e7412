package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/e2e/internal/play"
	"github.com/keda-compat/keda-compat/internal/rehearsal"
	"github.com/keda-compat/keda-compat/matrix"
)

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

// Upgrade applies a user's objects on one pair, and swaps the programs step by step up to another.
func Upgrade(ctx context.Context, options Options, from, to matrix.Pair, list *Checklist) (*rehearsal.Rehearsal, error) {
	if options.Backend != "" && options.Backend != Auto && options.Backend != Process {
		return nil, badInput("an upgrade is rehearsed on the process backend only; leave --backend out")
	}
	options.Backend, options.Resume = Process, false
	e, err := New(ctx, options, nil)
	if err == nil {
		err = checkRoute(e.Matrix, from, to)
	}
	if err != nil {
		return nil, err
	}
	trials, results, err := e.prepare(list)
	if err != nil {
		return nil, err
	}
	steps, err := e.fetchRoute(ctx, from, to)
	if err != nil {
		return nil, err
	}
	book, err := e.openLedger(results, steps)
	if err != nil {
		return nil, err
	}
	story := &rehearsal.Rehearsal{Objects: e.rehearse(ctx, steps, trials, ""), Advice: results.Scenarios}
	for i, pair := range steps {
		story.Steps = append(story.Steps, rehearsal.Step{Kubernetes: e.versionOf(pair), KEDA: pair.KEDA.Version, Documented: pair.KEDA.Window.Contains(pair.Kubernetes.Minor)})
		for t, object := range story.Objects {
			trials[t].judge(&object.Standings[i].Works)
			trials[t].judge(&object.Standings[i].Applied)
			book.add([]matrix.Cell{object.Standings[i].Worse()})
		}
	}
	return story, book.finish()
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

// rehearse takes objects along the steps. If KEDA crashes, it starts again with each half of them,
// until the culprit is alone: the others must go through the upgrade as stored objects.
func (e *Engine) rehearse(ctx context.Context, steps []matrix.Pair, trials []*trial, half string) []rehearsal.Object {
	objects, crashed := e.rehearseOnce(ctx, steps, trials, half)
	if !crashed || len(trials) == 1 {
		return objects
	}
	e.say("KEDA crashed; rehearsing again with each half of the %d objects, to find the cause", len(trials))
	middle := len(trials) / 2
	return append(e.rehearse(ctx, steps, trials[:middle], half+"a"), e.rehearse(ctx, steps, trials[middle:], half+"b")...)
}

func (e *Engine) rehearseOnce(ctx context.Context, steps []matrix.Pair, trials []*trial, half string) (objects []rehearsal.Object, crashed bool) {
	parts := partsOf(trials)
	for _, t := range trials {
		objects = append(objects, rehearsal.Object{Name: t.scenario.Name})
	}
	c, trouble := e.backend.Start(ctx, steps[0], cluster.Options{Network: e.network})
	if trouble == nil {
		defer e.release(ctx, c)
	}
	for number, pair := range steps {
		var works, applied []matrix.Cell
		if trouble == nil {
			e.say("[%d/%d] Kubernetes %s with KEDA %s", number+1, len(steps), e.versionOf(pair), pair.KEDA.Version)
			logName := fmt.Sprintf("step-%d%s-%s", number, half, logNameOf(e.versionOf(pair), pair.KEDA.Version))
			works, applied, trouble = e.takeStep(ctx, c, pair, parts, number == 0, logName)
			crashed = errors.As(trouble, new(keda.Crash)) && ctx.Err() == nil
		} else {
			for _, t := range trials {
				works = append(works, notRun(e.blankCell(pair), t.scenario.Name, e.redactor.String("the rehearsal had ended: "+trouble.Error())))
			}
			applied = works
		}
		for i := range objects {
			objects[i].Standings = append(objects[i].Standings, rehearsal.Standing{Works: works[i], Applied: applied[i], Admitted: observe.WasAdmitted(applied[i])})
		}
	}
	return objects, crashed
}

// takeStep moves the cluster to a pair, and asks of each object whether it still works as it is
// stored, and whether it can be applied again. An error ends the rehearsal.
func (e *Engine) takeStep(ctx context.Context, c cluster.Cluster, pair matrix.Pair, parts []*play.Part, first bool, logName string) (works, applied []matrix.Cell, err error) {
	blank := e.blankCell(pair)
	if !first {
		err = c.(cluster.Upgrader).Upgrade(ctx, pair)
	}
	var r *rig
	if err == nil {
		r, err = e.openRig(ctx, c, pair, logName)
		defer r.close(ctx)
		blank = r.blank
	}
	if err != nil {
		failAll(parts, err)
		crash, crashed := errors.AsType[keda.Crash](err)
		for _, part := range parts {
			// Before the first step nothing is stored that could be to blame.
			if part.Done = ctx.Err() == nil; crashed && !first {
				part.Evidence.Fault, part.Evidence.Crash = "", &crash
			}
		}
		works = e.cellsOf(parts, blank)
		return works, works, err
	}
	act := func(act play.Act) []matrix.Cell {
		err = errors.Join(r.stage.Together(ctx, parts, act), ctx.Err())
		return e.cellsOf(parts, blank)
	}
	if first {
		works = act(play.Perform)
		return works, works, err
	}
	works = act(play.Revisit)
	if err != nil {
		return works, works, err
	}
	var absent []int
	for i, part := range parts {
		if part.WasAbsent {
			absent = append(absent, i)
		}
	}
	applied = act(play.Reapply)
	// An object that was never admitted has no stored self to ask.
	for _, i := range absent {
		works[i] = applied[i]
	}
	return works, applied, err
}
