package install

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

const (
	readinessTimeout = 5 * time.Minute
	readinessPause   = 100 * time.Millisecond
	// So many panics fail the readiness check, even if KEDA survives them or is restarted after each.
	panicsAtStart = 3
)

// readinessStep is a part of the readiness check. It is tried until it passes.
type readinessStep struct {
	goal string
	run  func(context.Context) error
}

// CheckReadiness returns once KEDA works: a canary gets its HPA, an invalid one is denied, and the
// adapter serves a metric. It ends early with Incompatible, a Crash or a fault of the cluster.
func (k *KEDA) CheckReadiness(ctx context.Context) error {
	err := k.passSteps(ctx, k.readinessSteps(), func() error { return k.Health.failureAtStart(k.canary.namespace) })
	if err != nil {
		return err
	}
	k.Health.forgetRestarts(ctx)
	return nil
}

func (k *KEDA) readinessSteps() []readinessStep {
	return []readinessStep{
		{"creating the canaries", k.createCanaries},
		{"waiting for the canary's HPA", k.awaitCanaryHPA},
		{"waiting for the operator to answer a change", func(ctx context.Context) error { return k.changeCanaries(ctx, true) }},
		{"waiting for the webhook to deny an invalid canary", k.AwaitWebhooks},
		{"waiting for the adapter to serve the canary's metric", k.AdapterWorks},
	}
}

// passSteps takes the steps in turn, and gives up as soon as failure returns one.
func (k *KEDA) passSteps(ctx context.Context, steps []readinessStep, failure func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, readinessTimeout, fmt.Errorf("gave up after %s", readinessTimeout))
	defer cancel()
	guarded, release := k.Health.guard(ctx, failure)
	defer release()
	for _, step := range steps {
		err := step.pass(guarded)
		if err == nil {
			continue
		}
		k.Health.refresh(ctx)
		if found := failure(); found != nil {
			return found
		}
		return fmt.Errorf("KEDA did not become ready; %s: %w", step.goal, err)
	}
	return nil
}

// pass tries the step until it works. If ctx ends first, the error also says how it last failed.
func (s readinessStep) pass(ctx context.Context) error {
	var last error
	cause := poll(ctx, every(readinessPause), func(ctx context.Context) (bool, error) {
		err := s.run(ctx)
		if ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if cause != nil {
		return errors.Join(cause, last)
	}
	return nil
}

// failureAtStart returns what fails the first readiness check. An exit that the cluster answers with
// a restart does not: KEDA's pods end, with any status, until their certificates appear.
func (h *Health) failureAtStart(canaryNamespace string) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	panics := h.logs.Panics()
	canary := h.logs.Notes(canaryNamespace)
	badSetting := h.badSetting.Load()
	switch {
	case h.fault != nil:
		return h.fault
	case badSetting != nil && len(h.exits) > 0:
		return fmt.Errorf("KEDA's operator does not take its settings; correct --operator-flag or --operator-env, or the flags in --matrix: %s", *badSetting)
	case h.logs.Incompatible() != nil:
		return Incompatible{*h.logs.Incompatible()}
	case canary.Panics >= panicsAtStart:
		return crashOf(canary.Panic)
	case len(panics) >= panicsAtStart:
		panicked := lo.Filter(h.exits, func(e exit, _ int) bool { return e.IsPanic })
		return failureOf(panicked, panics)
	}
	final := lo.Filter(h.exits, func(e exit, _ int) bool { return !e.Restarted })
	return failureOf(final, nil)
}

// badSettingLine matches what the operator says of a flag that it cannot parse, and of a value that it refuses.
var badSettingLine = regexp.MustCompile(`^(?:\S+\tERROR\tsetup\t)?((?:unknown flag|flag provided but not defined|flag needs an argument|[Ii]nvalid) ?.*)`)

// noteBadSetting keeps a line that explains an exit which no restart cures, and which is no object's fault.
func (h *Health) noteBadSetting(log, line string) {
	if log != "keda-"+string(artifact.Operator) {
		return
	}
	match := badSettingLine.FindStringSubmatch(line)
	if match != nil {
		h.badSetting.Store(&match[1])
	}
}

// forgetRestarts forgets the exits of the start, which the cluster has answered with restarts.
func (h *Health) forgetRestarts(ctx context.Context) {
	h.refresh(ctx)
	h.lock.Lock()
	restarted := slices.ContainsFunc(h.exits, func(e exit) bool { return e.Restarted })
	h.lock.Unlock()
	if restarted {
		h.forgetCrashes(ctx)
	}
}
