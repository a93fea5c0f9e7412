package engine

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// PairRun is one pair of a run, with the scenarios that it still needs.
type PairRun struct {
	Pair matrix.Pair

	engine   *Engine
	subjects []*subject
	// settings are those of its KEDA. A pair has a run for each that its subjects need, told apart by logSuffix.
	settings  matrix.Settings
	logSuffix string
	// unavailable says why the pair's programs cannot be had, if so.
	unavailable error
	// mayUseTwoClusters is set if the machine has room for a second cluster of this pair.
	mayUseTwoClusters bool
	// opened counts the calls of Open, of which there is one for each repeat.
	opened int
	// manifest is the path of KEDA's manifest, once a testbed has installed it.
	manifest string
	// repeats holds a subject's cell from each testbed.
	repeats map[*subject][]matrix.Cell

	// requests leads from Play to the worker, which alone uses the testbed.
	requests chan request
	worker   sync.WaitGroup
}

// request is one call of Play. The worker answers it with a cell for each subject.
type request struct {
	subjects []*subject
	cells    chan []matrix.Cell
}

// Driver plays a pair: it calls Open, then Play, then Close.
type Driver func(ctx context.Context, pair *PairRun)

// Scenarios are those that the pair still needs.
func (p *PairRun) Scenarios() []*scenarios.Scenario {
	return lo.Map(p.subjects, func(s *subject, _ int) *scenarios.Scenario { return s.Scenario.Scenario })
}

func (p *PairRun) applies(s *subject) bool {
	return s.unplayed == "" && s.Applies(p.engine.backend.Patch(p.Pair), p.Pair.KEDA.Version)
}

// Open begins to start a fresh testbed, and returns at once. If the start fails, the cells say why.
func (p *PairRun) Open(ctx context.Context) {
	p.opened++
	p.requests = make(chan request)
	p.worker.Go(func() {
		beds := p.openTestbeds(ctx)
		defer beds.close(ctx)
		serveAsTheyCome(p.requests, func(subjects []*subject) []matrix.Cell { return p.play(ctx, beds, subjects) })
	})
}

// Play returns the cells of some of Scenarios. It is safe for concurrent use: the calls that come
// while the testbed starts, or is busy, are played side by side as soon as it is free.
func (p *PairRun) Play(list ...*scenarios.Scenario) []matrix.Cell {
	subjects := lo.Filter(p.subjects, func(s *subject, _ int) bool { return slices.Contains(list, s.Scenario.Scenario) })
	cells := make(chan []matrix.Cell)
	p.requests <- request{subjects: subjects, cells: cells}
	return <-cells
}

// Close stops the testbed. Every call of Play must have returned.
func (p *PairRun) Close() {
	close(p.requests)
	p.worker.Wait()
}

// serveAsTheyCome plays all requests that are waiting together, and never waits for more.
func serveAsTheyCome(requests <-chan request, play func([]*subject) []matrix.Cell) {
	for first := range requests {
		waiting := append([]request{first}, takeWaiting(requests)...)
		cells := play(lo.FlatMap(waiting, func(r request, _ int) []*subject { return r.subjects }))
		for _, r := range waiting {
			r.cells <- slices.Clip(cells[:len(r.subjects)])
			cells = cells[len(r.subjects):]
		}
	}
}

func takeWaiting(requests <-chan request) []request {
	var waiting []request
	for {
		select {
		case next := <-requests:
			waiting = append(waiting, next)
		default:
			return waiting
		}
	}
}

// play returns a cell for each subject, in their order.
func (p *PairRun) play(ctx context.Context, beds *testbeds, subjects []*subject) []matrix.Cell {
	cells := map[*subject]matrix.Cell{}
	var playable []*subject
	for _, s := range subjects {
		switch reason := p.whyNot(ctx, s); {
		case reason != "":
			cells[s] = p.engine.notRun(s, p.Pair, reason)
		case !s.Requires.AdmitsArchitecture(runtime.GOARCH):
			cells[s] = p.engine.otherArchitecture(s, p.Pair)
		default:
			playable = append(playable, s)
		}
	}
	for i, seen := range beds.play(ctx, objectsOf(playable)) {
		cells[playable[i]] = p.engine.cellOf(playable[i], p.Pair, seen.setup, seen.trace)
	}
	for s, cell := range cells {
		p.repeats[s] = append(p.repeats[s], cell)
	}
	return lo.Map(subjects, func(s *subject, _ int) matrix.Cell { return cells[s] })
}

func objectsOf(subjects []*subject) []followup.Object {
	return lo.Map(subjects, func(s *subject, _ int) followup.Object { return s.Object })
}

// whyNot says why a subject is not played, or is empty if it is.
func (p *PairRun) whyNot(ctx context.Context, s *subject) string {
	switch {
	case s.unplayed != "":
		return s.unplayed
	case !p.applies(s):
		return requirement(s.Requires)
	case p.unavailable != nil:
		return p.unavailable.Error()
	case ctx.Err() != nil:
		return interrupted
	}
	return ""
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

// cells returns one for each scenario that was played.
func (p *PairRun) cells() []matrix.Cell {
	var cells []matrix.Cell
	for _, s := range p.subjects {
		if p.repeats[s] != nil {
			cell := verdict.MergeRepeats(p.repeats[s])
			s.expect(&cell)
			if !s.isBase {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}
