package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Run plays scenarios on pairs. It returns the results so far even with an error.
func (e *Engine) Run(ctx context.Context, pairs []matrix.Pair, list []*scenarios.Scenario) (*matrix.Results, error) {
	results := &matrix.Results{Scenarios: map[string]matrix.Description{}}
	var trials []*trial
	for _, scenario := range list {
		results.Scenarios[scenario.Name] = scenario.Description()
		// Without the number, the retake of "cpu" would have the namespace of "cpu-1".
		namespace := fmt.Sprintf("s%d-%s", len(trials), strings.TrimRight(scenario.Name, "-"))
		trials = append(trials, &trial{scenario: scenario, namespace: namespace, shownAs: scenario.Name,
			judge: func(cell *matrix.Cell) { judgeScenario(e.Matrix, scenario, cell) }})
	}
	return e.run(ctx, pairs, trials, results)
}

// job is the trials that one pair still needs.
type job struct {
	pair   matrix.Pair
	trials []*trial
}

func (e *Engine) run(ctx context.Context, pairs []matrix.Pair, trials []*trial, results *matrix.Results) (*matrix.Results, error) {
	book, err := e.openLedger(results, pairs)
	if err != nil {
		return nil, err
	}
	jobs := e.fetchJobs(ctx, book, e.plan(book, pairs, trials))
	progress := newProgress(len(jobs), e.say)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(e.jobs())
	for _, j := range jobs {
		group.Go(func() error {
			if groupCtx.Err() != nil {
				e.skip(book, j, interrupted)
				return nil
			}
			progress.starting(j.pair)
			start := time.Now()
			cells := e.playRepeats(groupCtx, j)
			e.enter(book, j, cells)
			progress.finished(j.pair, cells, time.Since(start))
			return book.save()
		})
	}
	if err := group.Wait(); err != nil {
		return book.results, err
	}
	return book.results, book.finish()
}

// plan enters the cells that need no cluster, and returns the work that is left.
func (e *Engine) plan(book *ledger, pairs []matrix.Pair, trials []*trial) []job {
	var jobs []job
	resumed := 0
	for _, pair := range pairs {
		j := job{pair: pair}
		for _, t := range trials {
			one := job{pair, []*trial{t}}
			earlier, found := book.take(t.scenario.Name, e.blankCell(pair))
			switch {
			case !t.scenario.Applies(e.versionOf(pair), pair.KEDA.Version):
				e.skip(book, one, requirement(t.scenario.Requires))
			case found && isFinding(earlier.Outcome) && earlier.Fingerprint == e.fingerprint(t, pair):
				resumed++
				e.enter(book, one, []matrix.Cell{earlier})
			default:
				j.trials = append(j.trials, t)
			}
		}
		if j.trials != nil {
			jobs = append(jobs, j)
		}
	}
	if e.Resume {
		e.say("resuming: %d finished cells are kept", resumed)
	}
	return jobs
}

func requirement(requires scenarios.Requires) string {
	var needs []string
	if requires.Kubernetes != "" {
		needs = append(needs, "Kubernetes "+string(requires.Kubernetes))
	}
	if requires.KEDA != "" {
		needs = append(needs, "KEDA "+string(requires.KEDA))
	}
	return "the scenario requires " + strings.Join(needs, " and ")
}

// fetchJobs gets all programs first, so that no build starves a running cluster.
func (e *Engine) fetchJobs(ctx context.Context, book *ledger, jobs []job) []job {
	return slices.DeleteFunc(jobs, func(j job) bool {
		err := e.Fetch(ctx, []matrix.Pair{j.pair})[0]
		if err != nil && ctx.Err() == nil {
			e.say("%s cannot run: %s", j.pair, strings.SplitN(err.Error(), "\n", 2)[0])
			e.skip(book, j, err.Error())
			return true
		}
		return false
	})
}

func (e *Engine) skip(book *ledger, j job, reason string) {
	var cells []matrix.Cell
	for _, t := range j.trials {
		cells = append(cells, notRun(e.blankCell(j.pair), t.scenario.Name, reason))
	}
	e.enter(book, j, cells)
}

// enter judges a job's cells and adds them to the results.
func (e *Engine) enter(book *ledger, j job, cells []matrix.Cell) {
	for i, t := range j.trials {
		cells[i].Fingerprint = e.fingerprint(t, j.pair)
		t.judge(&cells[i])
	}
	book.add(cells)
}

// playRepeats gives each repeat a fresh cluster.
func (e *Engine) playRepeats(ctx context.Context, j job) []matrix.Cell {
	repeats := make([][]matrix.Cell, len(j.trials))
	for repeat := 1; repeat <= e.Repeat && (repeat == 1 || ctx.Err() == nil); repeat++ {
		logName := logNameOf(e.versionOf(j.pair), j.pair.KEDA.Version)
		if repeat > 1 {
			logName += fmt.Sprint("/repeat-", repeat)
		}
		for i, cell := range e.playPair(ctx, j.pair, j.trials, logName) {
			repeats[i] = append(repeats[i], cell)
		}
	}
	cells := make([]matrix.Cell, len(j.trials))
	for i := range cells {
		if cells[i] = agree(repeats[i]); len(repeats[i]) < e.Repeat {
			cells[i] = notRun(e.blankCell(j.pair), cells[i].Scenario, interrupted)
		}
	}
	return cells
}
