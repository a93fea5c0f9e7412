package keda

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	gateTimeout = 5 * time.Minute
	gatePause   = 100 * time.Millisecond
)

// Gate returns once KEDA works: a canary gets its HPA, an invalid one is denied, and the adapter
// serves a metric. It ends early with Incompatible, a Fault or a Crash. While settling, no exit of
// KEDA's counts: pods end, with any status, until their certificates appear.
func (m *Monitor) Gate(ctx context.Context, settling bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, gateTimeout, fmt.Errorf("gave up after %s", gateTimeout))
	defer cancel()
	guarded, release := m.guard(ctx, func() error { return m.gateTrouble(settling) })
	defer release()

	for _, check := range []struct {
		goal string
		run  func(context.Context) error
	}{
		{"creating the canaries", m.createCanaries},
		{"waiting for the canary's HPA", m.awaitCanaryHPA},
		{"waiting for the operator to answer a change", func(ctx context.Context) error { return m.nudge(ctx, true) }},
		{"waiting for the webhook to deny an invalid canary", m.AwaitWebhooks},
		{"waiting for the adapter to serve the canary's metric", m.MetricsFlow},
	} {
		var last error
		for err := check.run(guarded); err != nil; err = check.run(guarded) {
			if guarded.Err() == nil {
				last = err
			}
			if cause := pause(guarded, gatePause); cause != nil {
				return m.gateFailure(ctx, check.goal, errors.Join(cause, last), settling)
			}
		}
	}
	if settling {
		m.forgiveCrashes(ctx)
	}
	return nil
}

func (m *Monitor) gateTrouble(settling bool) error {
	trouble := m.knownTrouble()
	m.state.Lock()
	defer m.state.Unlock()
	m.lock.Lock()
	defer m.lock.Unlock()
	switch {
	case m.fault != nil:
		return m.fault
	case m.incompatibility != nil:
		return *m.incompatibility
	case settling:
		return nil
	}
	return trouble
}

func (m *Monitor) gateFailure(ctx context.Context, goal string, cause error, settling bool) error {
	_ = m.checkHealth(ctx)
	if trouble := m.gateTrouble(settling); trouble != nil {
		return trouble
	}
	return fmt.Errorf("KEDA did not become ready; %s: %w", goal, cause)
}
