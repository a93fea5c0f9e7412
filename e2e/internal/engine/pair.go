package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// PairRun is one pair of a run, with the scenarios that it still needs.
type PairRun struct {
	Pair matrix.Pair

	engine   *Engine
	subjects []*subject
	// unavailable says why the pair's programs cannot be had, if so.
	unavailable error
	bed         *testbed.Testbed
	opened      int
	manifest    string

	lock sync.Mutex
	// repeats holds a subject's cell from each testbed.
	repeats map[*subject][]matrix.Cell
}

// Driver plays a pair: it calls Open, then Play, then Close.
type Driver func(ctx context.Context, pair *PairRun)

// Scenarios are those that the pair still needs.
func (p *PairRun) Scenarios() []*scenarios.Scenario {
	var list []*scenarios.Scenario
	for _, s := range p.subjects {
		list = append(list, s.Scenario.Scenario)
	}
	return list
}

func (p *PairRun) applies(s *subject) bool {
	return s.unplayed == "" && s.Applies(p.engine.backend.Patch(p.Pair), p.Pair.KEDA.Version)
}

// Open starts a fresh testbed, if there is anything to play. If that fails, the cells say why.
func (p *PairRun) Open(ctx context.Context) {
	p.opened++
	if p.unavailable != nil || ctx.Err() != nil || !slices.ContainsFunc(p.subjects, p.applies) {
		return
	}
	config := p.engine.testbedConfig()
	logName := config.LogName(p.Pair)
	if p.opened > 1 {
		logName += fmt.Sprint("/repeat-", p.opened)
	}
	p.bed = testbed.Open(ctx, config, p.Pair, logName, scenariosOf(p.subjects))
	p.manifest = cmp.Or(p.manifest, p.bed.Manifest)
}

// Play returns the cells of some of Scenarios. It is safe for concurrent use.
func (p *PairRun) Play(ctx context.Context, list ...*scenarios.Scenario) []matrix.Cell {
	var cells []matrix.Cell
	var playable []*subject
	for _, s := range p.subjects {
		if !slices.Contains(list, s.Scenario.Scenario) {
			continue
		}
		if reason := p.whyNot(ctx, s); reason != "" {
			cells = append(cells, p.record(s, p.engine.notRun(s, p.Pair, reason)))
		} else {
			playable = append(playable, s)
		}
	}
	if playable == nil {
		return cells
	}
	for i, seen := range p.bed.Play(ctx, scenariosOf(playable)...) {
		cells = append(cells, p.record(playable[i], p.engine.cellOf(playable[i], p.Pair, p.bed.Setup, seen)))
	}
	return cells
}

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

func (p *PairRun) record(s *subject, cell matrix.Cell) matrix.Cell {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.repeats[s] = append(p.repeats[s], cell)
	return cell
}

// Close stops the testbed.
func (p *PairRun) Close(ctx context.Context) {
	if p.bed != nil {
		p.bed.Close(ctx)
		p.bed = nil
	}
}

// cells returns one for each scenario that was played.
func (p *PairRun) cells() []matrix.Cell {
	var cells []matrix.Cell
	for _, s := range p.subjects {
		if p.repeats[s] != nil {
			cell := verdict.MergeRepeats(p.repeats[s])
			s.expect(&cell)
			cells = append(cells, cell)
		}
	}
	return cells
}
