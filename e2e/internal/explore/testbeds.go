package explore

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// casesPerTestbed is when a cluster is replaced, since its namespaces, stand-ins and logs only ever grow.
	casesPerTestbed = 1000
	// maxFaults is how many of a pair's clusters may fail in a row before the run ends.
	maxFaults = 3
)

// Job is a case to play on one pair. If Alone is set, no other case runs beside it.
type Job struct {
	Case  vary.Case
	Alone bool
}

// Player plays cases on pairs.
type Player interface {
	// Play takes the jobs of each pair. An observation is nil if ctx ended first. It is safe for concurrent use.
	Play(ctx context.Context, jobs [][]Job) ([][]*finding.Observation, error)
	// Close stops the clusters, so that the next play gets fresh ones. None may be playing.
	Close(ctx context.Context)
}

// Testbeds is the Player with real clusters.
type Testbeds struct {
	config testbed.Config
	// working holds a token for each cluster that is at work. The others stay up, but wait.
	working chan struct{}
	// idle holds each pair's clusters, while they are not playing.
	idle []chan *pairBed
}

// pairBed is a place for one cluster of a pair.
type pairBed struct {
	pair    matrix.Pair
	logName string
	// bed is nil while there is no cluster.
	bed *testbed.Testbed
	// played counts the cases on this cluster, and faults the clusters that have failed in a row.
	played, faults int
}

// Opened is how a pair's start went.
type Opened struct {
	Pair matrix.Pair
	// Manifest is the path of the manifest that KEDA was installed from.
	Manifest       string
	Err            error
	IsIncompatible bool
}

// Open starts the pairs, and keeps those whose KEDA becomes ready. Where there is room, a pair gets
// a cluster for each batch under way. Close them in any case.
func Open(ctx context.Context, config testbed.Config, pairs []matrix.Pair, atOnce int) (*Testbeds, []Opened) {
	t := &Testbeds{config: config, working: make(chan struct{}, atOnce)}
	first := make([]*pairBed, len(pairs))
	opened := make([]Opened, len(pairs))
	var group sync.WaitGroup
	for i, pair := range pairs {
		first[i] = &pairBed{pair: pair, logName: config.LogName(pair)}
		group.Go(func() {
			defer t.takeTurn()()
			opened[i] = t.openFirst(ctx, first[i])
		})
	}
	group.Wait()
	ready := lo.Filter(first, func(p *pairBed, _ int) bool { return p.bed != nil })
	for _, p := range ready {
		idle := make(chan *pairBed, lo.Clamp(atOnce/len(ready), 1, batchesAtOnce))
		idle <- p
		for number := 2; number <= cap(idle); number++ {
			idle <- &pairBed{pair: p.pair, logName: fmt.Sprint(p.logName, "/cluster-", number)}
		}
		t.idle = append(t.idle, idle)
	}
	return t, opened
}

// takeTurn waits until another cluster may work.
func (t *Testbeds) takeTurn() (end func()) {
	t.working <- struct{}{}
	return func() { <-t.working }
}

func (t *Testbeds) openFirst(ctx context.Context, p *pairBed) Opened {
	t.open(ctx, p)
	_, isIncompatible := errors.AsType[install.Incompatible](p.bed.Err())
	opened := Opened{Pair: p.pair, Manifest: p.bed.Manifest, Err: p.bed.Err(), IsIncompatible: isIncompatible}
	if opened.Err != nil {
		p.close(ctx)
	}
	return opened
}

func (t *Testbeds) open(ctx context.Context, p *pairBed) {
	p.played = 0
	p.bed = testbed.Open(ctx, t.config, p.pair, p.logName, nil)
}

func (p *pairBed) close(ctx context.Context) {
	if p.bed != nil {
		p.bed.Close(ctx)
		p.bed = nil
	}
}

// Close implements Player.
func (t *Testbeds) Close(ctx context.Context) {
	var group sync.WaitGroup
	for _, idle := range t.idle {
		for range cap(idle) {
			p := <-idle
			group.Go(func() { p.close(ctx) })
			idle <- p
		}
	}
	group.Wait()
}

// Play implements Player.
func (t *Testbeds) Play(ctx context.Context, jobs [][]Job) ([][]*finding.Observation, error) {
	seen := make([][]*finding.Observation, len(jobs))
	var group errgroup.Group
	for pair, idle := range t.idle {
		seen[pair] = make([]*finding.Observation, len(jobs[pair]))
		if len(jobs[pair]) == 0 {
			continue
		}
		group.Go(func() error {
			p := <-idle
			defer func() { idle <- p }()
			defer t.takeTurn()()
			return t.playOn(ctx, p, jobs[pair], seen[pair])
		})
	}
	return seen, group.Wait()
}

func (t *Testbeds) playOn(ctx context.Context, p *pairBed, jobs []Job, seen []*finding.Observation) error {
	if ctx.Err() != nil {
		return nil
	}
	if p.played >= casesPerTestbed {
		p.close(ctx)
	}
	if p.bed == nil {
		t.open(ctx, p)
	}
	objects := make([]followup.Object, len(jobs))
	for i, job := range jobs {
		scenario := job.Case.Scenario(fmt.Sprintf("case-%016x", job.Case.ID()))
		scenario.Alone = job.Alone
		objects[i].Scenario = testbed.Scenario{Scenario: scenario, Namespace: finding.Namespace}
	}
	for i, whole := range followup.Play(ctx, p.bed, followup.Options{}, objects) {
		if whole != nil {
			seen[i] = finding.Observe(jobs[i].Case, whole)
		}
	}
	p.played += len(jobs)
	fault := p.bed.Err()
	if fault == nil || ctx.Err() != nil {
		p.faults = 0
		return nil
	}
	p.close(ctx)
	p.faults++
	if p.faults == maxFaults {
		return Fault{Pair: p.pair, Cause: fault}
	}
	return nil
}

// Fault is a pair whose clusters keep failing. Its cause may quote a crash.
type Fault struct {
	Pair  matrix.Pair
	Cause error
}

func (f Fault) Error() string {
	return fmt.Sprintf("%d clusters of %s failed in a row: %v", maxFaults, f.Pair, f.Cause)
}
