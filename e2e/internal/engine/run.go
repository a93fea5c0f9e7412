package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Run plays scenarios on pairs, each pair by drive. It returns the results so far even with an error.
func (e *Engine) Run(ctx context.Context, pairs []matrix.Pair, list []*scenarios.Scenario, drive Driver) (*matrix.Results, error) {
	pairs = e.pairsFromSource(pairs)
	var subjects []*subject
	for _, scenario := range list {
		subjects = append(subjects, &subject{
			Object: followup.Object{Scenario: testbed.Scenario{Scenario: scenario, Namespace: scenario.Name}},
			expect: func(cell *matrix.Cell) { scenario.SetVerdict(e.Matrix, cell) },
		})
	}
	file, err := e.newResultsFile("", list, pairs)
	if err != nil {
		return nil, err
	}
	return e.playPairs(ctx, file, pairs, subjects, drive)
}

// PlayAll is the Driver that plays every scenario, each repeat on a fresh testbed.
func (e *Engine) PlayAll(ctx context.Context, pair *PairRun) {
	for range e.Repeat {
		pair.Open(ctx)
		pair.Play(pair.Scenarios()...)
		pair.Close()
	}
}

func (e *Engine) playPairs(ctx context.Context, file *resultsFile, pairs []matrix.Pair, subjects []*subject, drive Driver) (*matrix.Results, error) {
	defer file.release()
	// Reading the executable takes a moment, which the first cluster's start can share.
	go thisBuild()
	runs, err := e.plan(ctx, file, pairs, subjects)
	if err != nil {
		return nil, err
	}
	e.logRoot = file.begin()
	progress := newProgress(len(runs), e.say)
	group, groupCtx := errgroup.WithContext(ctx)
	jobs := cmp.Or(e.Jobs, max(e.backend.Capacity(e.network), 1))
	group.SetLimit(jobs)
	for _, run := range runs {
		run.mayUseTwoClusters = e.allowsSecondCluster() && 2*len(runs) <= jobs
		group.Go(func() error {
			start := time.Now()
			isTried := groupCtx.Err() == nil
			if isTried {
				progress.starting(run.Pair)
			}
			drive(groupCtx, run)
			cells := run.cells()
			file.add(cells...)
			e.noteSchema(file, run.Pair, run.manifest)
			if !isTried {
				return nil
			}
			progress.finished(run.Pair, cells, time.Since(start))
			return file.save()
		})
	}
	if err := group.Wait(); err != nil {
		return file.results, err
	}
	compareAcrossPairs(file.results.Cells, subjects)
	return file.results, file.finish(ctx)
}

// allowsSecondCluster is false for a user's own objects, which may harm each other only together,
// and on kind, where a cluster takes longer to start than a second one would save.
func (e *Engine) allowsSecondCluster() bool {
	return e.network == cluster.IsolatedIfPossible && e.backend.StartsQuickly() && !e.Keep && !e.Serial
}

// plan returns the pairs that have work left. It gets all programs first, so that no build
// starves a running cluster.
func (e *Engine) plan(ctx context.Context, file *resultsFile, pairs []matrix.Pair, subjects []*subject) (runs []*PairRun, err error) {
	var finished map[cellKey]bool
	if e.Resume {
		finished, err = e.resume(file, pairs, subjects)
		if err != nil {
			return nil, inputError{err}
		}
	}
	for _, pair := range pairs {
		open := lo.Filter(subjects, func(s *subject, _ int) bool { return s.isFor(pair.Kubernetes.Minor) && !finished[e.keyOf(s, pair)] })
		// Objects that differently set KEDAs serve get a cluster for each.
		for i, alike := range lo.PartitionBy(open, func(s *subject) string { return new(e.settingsFor(s, pair)).String() }) {
			run := &PairRun{settings: e.settingsFor(alike[0], pair), logSuffix: logSuffix(i), engine: e, subjects: alike, repeats: map[*subject][]matrix.Cell{}}
			run.Pair = asSet(run.settings, pair)
			runs = append(runs, run)
			if !slices.ContainsFunc(run.subjects, run.applies) {
				continue
			}
			if err := e.Fetch(ctx, []matrix.Pair{run.Pair})[0]; err != nil && ctx.Err() == nil {
				e.say("%s cannot run: %s", pair, strings.SplitN(err.Error(), "\n", 2)[0])
				run.unavailable = err
			}
		}
	}
	return runs, nil
}

// logSuffix keeps apart the logs of one pair with several settings, which count from 0.
func logSuffix(settings int) string {
	if settings == 0 {
		return ""
	}
	return fmt.Sprint("-settings-", settings+1)
}
