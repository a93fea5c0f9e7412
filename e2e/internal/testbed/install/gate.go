package install

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

const (
	gateTimeout = 5 * time.Minute
	gatePause   = 100 * time.Millisecond
	// panicsAtStart end the gate even if KEDA survives them, or is started again after each.
	panicsAtStart = 3
)

// gateCheck is tried until it passes.
type gateCheck struct {
	goal string
	run  func(context.Context) error
}

// Gate returns once KEDA works: a canary gets its HPA, an invalid one is denied, and the adapter
// serves a metric. It ends early with Incompatible, a Crash or a fault.
func (k *KEDA) Gate(ctx context.Context) error {
	if err := k.pass(ctx, k.gateChecks(), func() error { return k.Health.atStart(k.canary.namespace) }); err != nil {
		return err
	}
	k.Health.forgiveRestarts(ctx)
	return nil
}

func (k *KEDA) gateChecks() []gateCheck {
	return []gateCheck{
		{"creating the canaries", k.createCanaries},
		{"waiting for the canary's HPA", k.awaitCanaryHPA},
		{"waiting for the operator to answer a change", func(ctx context.Context) error { return k.nudge(ctx, true) }},
		{"waiting for the webhook to deny an invalid canary", k.AwaitWebhooks},
		{"waiting for the adapter to serve the canary's metric", k.AdapterWorks},
	}
}

func (k *KEDA) pass(ctx context.Context, checks []gateCheck, trouble func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, gateTimeout, fmt.Errorf("gave up after %s", gateTimeout))
	defer cancel()
	guarded, release := k.Health.guard(ctx, trouble)
	defer release()
	for _, check := range checks {
		var last error
		for err := check.run(guarded); err != nil; err = check.run(guarded) {
			if guarded.Err() == nil {
				last = err
			}
			if cause := Pause(guarded, gatePause); cause != nil {
				k.Health.look(ctx)
				if found := trouble(); found != nil {
					return found
				}
				return fmt.Errorf("KEDA did not become ready; %s: %w", check.goal, errors.Join(cause, last))
			}
		}
	}
	return nil
}

// atStart is the trouble that ends the first gate. An exit that the cluster answers with a restart
// does not: KEDA's pods end, with any status, until their certificates appear.
func (h *Health) atStart(canaryNamespace string) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	panics, canary := h.logs.Panics(), h.logs.Notes(canaryNamespace)
	refusal := h.refusal.Load()
	switch {
	case h.fault != nil:
		return h.fault
	case refusal != nil && len(h.exits) > 0:
		return fmt.Errorf("KEDA's operator does not take its settings; correct --operator-flag or --operator-env, or the flags in --matrix: %s", *refusal)
	case h.logs.Incompatible() != nil:
		return Incompatible{*h.logs.Incompatible()}
	case canary.Panics >= panicsAtStart:
		return crashOf(canary.Panic)
	case len(panics) >= panicsAtStart:
		return troubleOf(slices.DeleteFunc(slices.Clone(h.exits), func(e exit) bool { return !e.IsPanic }), panics)
	}
	return troubleOf(slices.DeleteFunc(slices.Clone(h.exits), func(e exit) bool { return e.Restarted }), nil)
}

// badSetting matches what the operator says of a flag that it cannot parse, and of a value that it refuses.
var badSetting = regexp.MustCompile(`^(?:\S+\tERROR\tsetup\t)?((?:unknown flag|flag provided but not defined|flag needs an argument|[Ii]nvalid) ?.*)`)

// noteRefusal keeps a line that explains an exit which no restart cures, and which is no object's fault.
func (h *Health) noteRefusal(log, line string) {
	if log != "keda-"+string(artifact.Operator) {
		return
	}
	match := badSetting.FindStringSubmatch(line)
	if match != nil {
		h.refusal.Store(&match[1])
	}
}

func (h *Health) forgiveRestarts(ctx context.Context) {
	h.look(ctx)
	h.lock.Lock()
	restarted := slices.ContainsFunc(h.exits, func(e exit) bool { return e.Restarted })
	h.lock.Unlock()
	if restarted {
		h.forgive(ctx)
	}
}
