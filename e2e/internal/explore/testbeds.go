package explore

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/keda-compat/keda-compat/e2e/internal/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/e2e/internal/vary"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// casesPerTestbed keeps memory and disk flat: namespaces, stand-ins and logs only ever grow.
	casesPerTestbed = 1000
	// maxFaults in a row end the run.
	maxFaults = 3
)

// Job is a case to play on one pair. Alone keeps others from its crash.
type Job struct {
	Case  vary.Case
	Alone bool
}

// Player plays cases on pairs.
type Player interface {
	// Play takes the jobs of each pair. An observation is nil if ctx ended first.
	Play(ctx context.Context, jobs [][]Job) ([][]*finding.Observation, error)
	// Close stops the clusters, so that the next play gets fresh ones.
	Close(ctx context.Context)
}

// Testbeds is the Player with real clusters.
type Testbeds struct {
	config testbed.Config
	// atOnce is how many pairs work at a time. All stay up.
	atOnce int
	beds   []*pairBed
}

type pairBed struct {
	pair matrix.Pair
	// bed is nil while there is no cluster.
	bed            *testbed.Testbed
	played, faults int
}

// Opened is how a pair's start went.
type Opened struct {
	Pair matrix.Pair
	// Manifest is the path of KEDA's.
	Manifest       string
	Err            error
	IsIncompatible bool
}

// Open starts the pairs, and keeps those that pass the gate. Close them in any case.
func Open(ctx context.Context, config testbed.Config, pairs []matrix.Pair, atOnce int) (*Testbeds, []Opened) {
	t := &Testbeds{config: config, atOnce: atOnce}
	for _, pair := range pairs {
		t.beds = append(t.beds, &pairBed{pair: pair})
	}
	opened := make([]Opened, len(pairs))
	_ = t.each(func(i int, p *pairBed) error {
		t.open(ctx, p)
		_, isIncompatible := errors.AsType[install.Incompatible](p.bed.Err())
		opened[i] = Opened{Pair: p.pair, Manifest: p.bed.Manifest, Err: p.bed.Err(), IsIncompatible: isIncompatible}
		if p.bed.Err() != nil {
			p.close(ctx)
		}
		return nil
	})
	all := t.beds
	t.beds = nil
	for _, p := range all {
		if p.bed != nil {
			t.beds = append(t.beds, p)
		}
	}
	return t, opened
}

func (t *Testbeds) each(work func(int, *pairBed) error) error {
	var group errgroup.Group
	group.SetLimit(t.atOnce)
	for i, p := range t.beds {
		group.Go(func() error { return work(i, p) })
	}
	return group.Wait()
}

func (t *Testbeds) open(ctx context.Context, p *pairBed) {
	p.played, p.bed = 0, testbed.Open(ctx, t.config, p.pair, t.config.LogName(p.pair), nil)
}

func (p *pairBed) close(ctx context.Context) {
	if p.bed != nil {
		p.bed.Close(ctx)
		p.bed = nil
	}
}

// Close implements Player.
func (t *Testbeds) Close(ctx context.Context) {
	_ = t.each(func(_ int, p *pairBed) error {
		p.close(ctx)
		return nil
	})
}

// Play implements Player.
func (t *Testbeds) Play(ctx context.Context, jobs [][]Job) ([][]*finding.Observation, error) {
	seen := make([][]*finding.Observation, len(jobs))
	return seen, t.each(func(i int, p *pairBed) (err error) {
		seen[i], err = t.playOn(ctx, p, jobs[i])
		return err
	})
}

func (t *Testbeds) playOn(ctx context.Context, p *pairBed, jobs []Job) ([]*finding.Observation, error) {
	seen := make([]*finding.Observation, len(jobs))
	if len(jobs) == 0 || ctx.Err() != nil {
		return seen, nil
	}
	if p.played >= casesPerTestbed {
		p.close(ctx)
	}
	if p.bed == nil {
		t.open(ctx, p)
	}
	list := make([]testbed.Scenario, len(jobs))
	for i, job := range jobs {
		list[i] = testbed.Scenario{Scenario: job.Case.Scenario(fmt.Sprintf("case-%016x", job.Case.ID())), Namespace: finding.Namespace}
		list[i].Alone = job.Alone
	}
	for i, whole := range p.bed.Play(ctx, list...) {
		if whole != nil {
			seen[i] = finding.Observe(jobs[i].Case, whole)
		}
	}
	p.played += len(jobs)
	fault := p.bed.Err()
	if fault == nil || ctx.Err() != nil {
		p.faults = 0
		return seen, nil
	}
	p.close(ctx)
	p.faults++
	if p.faults == maxFaults {
		return seen, Fault{p.pair, fault}
	}
	return seen, nil
}

// Fault is a pair whose clusters keep failing. Its cause may quote a crash.
type Fault struct {
	Pair  matrix.Pair
	Cause error
}

func (f Fault) Error() string {
	return fmt.Sprintf("%d clusters of %s failed in a row: %v", maxFaults, f.Pair, f.Cause)
}
