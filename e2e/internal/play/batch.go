package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
)

// sideBySide is how many scenarios are under way at once.
const sideBySide = 100

// PlayAll performs every part, side by side unless serial or a scenario must run alone.
// Whichever object crashes KEDA, the other parts get their own outcomes.
func (s *Stage) PlayAll(ctx context.Context, parts []*Part, serial bool) {
	pending := schedule(parts, serial)
	quick := slices.ContainsFunc(parts, (*Part).WaitsForScaling)
	for len(pending) > 0 && ctx.Err() == nil {
		if pacer, ok := s.cluster.(cluster.Pacer); ok && quick && !slices.ContainsFunc(slices.Concat(pending...), (*Part).WaitsForScaling) {
			// If this fails, the cluster is dying, and the next batch will say so.
			quick, _ = false, pacer.SlowHPA()
		}
		batch := pending[0]
		pending = pending[1:]
		trouble := s.Together(ctx, batch, Perform)
		crash, crashed := errors.AsType[keda.Crash](trouble)
		if crashed && len(batch) > 1 {
			pending = slices.Insert(pending, 0, batch[:len(batch)/2], batch[len(batch)/2:])
		}
		if crashed && len(pending) > 0 {
			trouble = s.recover(ctx, batch, crash)
		}
		if trouble != nil && ctx.Err() == nil {
			for _, part := range slices.Concat(pending...) {
				part.Done, part.Evidence = true, observe.Evidence{Fault: trouble.Error()}
			}
			return
		}
	}
}

// schedule puts first the parts that wait for scaling, while there are few HPAs for a quick
// controller to visit, and then those that run alone, while a restart has little to reconcile.
func schedule(parts []*Part, serial bool) [][]*Part {
	var scaling, others []*Part
	var alone [][]*Part
	for _, part := range parts {
		switch {
		case serial || part.Scenario.RunsAlone():
			alone = append(alone, []*Part{part})
		case part.WaitsForScaling():
			scaling = append(scaling, part)
		default:
			others = append(others, part)
		}
	}
	return slices.DeleteFunc(slices.Concat([][]*Part{scaling}, alone, [][]*Part{others}), func(batch []*Part) bool { return len(batch) == 0 })
}

// Together acts on parts side by side, and returns a keda.Fault or keda.Crash if there was one.
// A crash is the outcome of a lone part. Among several it leaves all of them not Done.
func (s *Stage) Together(ctx context.Context, parts []*Part, act Act) error {
	guarded, release := s.monitor.Guard(ctx)
	defer release()
	var group errgroup.Group
	group.SetLimit(sideBySide)
	players := make([]*player, len(parts))
	for i, part := range parts {
		players[i] = newPlayer(s, part, act)
		group.Go(func() error {
			part.Start = time.Now()
			players[i].play(guarded)
			s.finished.Add(1)
			// A part that ends while the control plane dies may have seen KEDA fail for that reason.
			if err := s.cluster.Fault(guarded); err != nil && guarded.Err() == nil {
				players[i].evidence = observe.Evidence{Fault: err.Error()}
			}
			part.Done, part.Duration = guarded.Err() == nil, time.Since(part.Start)
			return nil
		})
	}
	_ = group.Wait()

	var trouble error
	if ctx.Err() == nil {
		trouble = s.lastTrouble(ctx)
	}
	crash, crashed := errors.AsType[keda.Crash](trouble)
	for i, part := range parts {
		switch {
		case crashed:
			players[i].evidence.Crash, players[i].evidence.Fault, part.Done = &crash, "", len(parts) == 1
		case trouble != nil && (!part.Done || players[i].evidence.Fault != ""):
			players[i].evidence, part.Done = observe.Evidence{Fault: trouble.Error()}, true
		}
		part.Evidence = players[i].finalEvidence()
	}
	return trouble
}

// lastTrouble tells a panic that ends the operator from one that it survives, by asking it to
// show life. A program that is about to exit has not yet done so when it logs its panic.
func (s *Stage) lastTrouble(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	trouble := s.monitor.Trouble(ctx)
	if crash, crashed := errors.AsType[keda.Crash](trouble); crashed && crash.Exit == "" && crash.Component == artifact.Operator {
		alive := s.monitor.OperatorCaughtUp(false)
		_ = s.monitor.Await(ctx, func() bool {
			crash, crashed = errors.AsType[keda.Crash](s.monitor.Trouble(ctx))
			return !crashed || crash.Exit != "" || isClosed(alive)
		})
		return s.monitor.Trouble(ctx)
	}
	return trouble
}

// recover removes the batch's objects, one of which crashed KEDA, and gets KEDA working again.
func (s *Stage) recover(ctx context.Context, batch []*Part, crash keda.Crash) error {
	var group errgroup.Group
	group.SetLimit(sideBySide)
	for _, part := range batch {
		namespace := part.namespace()
		part.retakes++
		for _, step := range part.Scenario.Steps {
			if step.Apply != nil && step.Apply.IsScalable() {
				group.Go(func() error {
					ctx, cancel := context.WithTimeout(ctx, stepTimeout)
					defer cancel()
					return s.client.Purge(ctx, kube.Ref{APIVersion: step.Apply.APIVersion, Kind: step.Apply.Kind, Namespace: namespace, Name: step.Apply.Name})
				})
			}
		}
	}
	// An object that will not go does harm only if it is the culprit, and then the gate fails.
	_ = group.Wait()
	if err := s.monitor.Recover(ctx, crash.Component == artifact.Operator); err != nil {
		return fmt.Errorf("KEDA did not recover from another object's crash: %w", err)
	}
	return nil
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
