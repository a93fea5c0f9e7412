package keda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
)

const recoveryTries = 3

// Incompatible is a component's own statement that it cannot work on this cluster.
type Incompatible struct {
	Component artifact.Component
	Words     string
}

func (i Incompatible) Error() string { return i.Words }

// Fault is a failure of the cluster or the machine. It is never a finding against KEDA.
type Fault struct{ error }

// checkHealth looks for deaths. It reads the logs after the exits, to have each exit's last words.
func (m *Monitor) checkHealth(ctx context.Context) error {
	exits, exitsErr := m.keda.Exits(ctx)
	readErr := m.Read(ctx)
	fault := m.cluster.Fault(ctx)

	m.reading.Lock()
	defer m.reading.Unlock()
	m.state.Lock()
	defer m.state.Unlock()
	m.lock.Lock()
	defer m.lock.Unlock()
	for ; m.exitsSeen < len(exits); m.exitsSeen++ {
		exit := exits[m.exitsSeen]
		m.ended = append(m.ended, exit.Component)
		m.crashes = append(m.crashes, Crash{Component: exit.Component, Exit: exit.Status, Words: cmp.Or(m.lastErrors[exit.Component], exit.Status)})
		if exit.Killed && m.killed == nil {
			m.killed = Fault{fmt.Errorf("KEDA's %s was stopped from outside (%s); the machine may be short of memory or processor time", exit.Component, exit.Status)}
		}
	}
	if fault != nil && m.fault == nil && ctx.Err() == nil {
		m.fault = Fault{fault}
	}
	return errors.Join(exitsErr, readErr)
}

// Trouble looks now for a Fault or, failing that, a Crash that no one object can be blamed for.
func (m *Monitor) Trouble(ctx context.Context) error {
	_ = m.checkHealth(ctx)
	return m.knownTrouble()
}

func (m *Monitor) knownTrouble() error {
	m.state.Lock()
	defer m.state.Unlock()
	m.lock.Lock()
	defer m.lock.Unlock()
	if fault := cmp.Or(m.fault, m.killed); fault != nil || len(m.crashes) == 0 {
		return fault
	}
	if exit := slices.IndexFunc(m.crashes, func(c Crash) bool { return c.Exit != "" }); exit >= 0 {
		return m.crashes[exit]
	}
	return m.crashes[0]
}

// Guard returns a context that ends, with the trouble as its cause, as soon as there is any.
func (m *Monitor) Guard(ctx context.Context) (context.Context, context.CancelFunc) {
	return m.guard(ctx, m.knownTrouble)
}

func (m *Monitor) guard(ctx context.Context, trouble func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		var found error
		_ = m.Await(ctx, func() bool { found = trouble(); return found != nil })
		cancel(found)
	}()
	return ctx, func() { cancel(nil) }
}

// RestartOperator replaces the operator, and forgets which objects were failing.
func (m *Monitor) RestartOperator(ctx context.Context) error {
	if err := m.keda.Restart(ctx, artifact.Operator); err != nil {
		return err
	}
	err := m.Read(ctx)
	m.forgetStreaks()
	return err
}

// Recover restarts what has crashed, once the objects that caused it are gone, and gates again.
// A live operator is restarted too if it might still hold those objects.
func (m *Monitor) Recover(ctx context.Context, restartOperator bool) (err error) {
	// A reconcile that was under way when its object went can crash KEDA once more.
	for range recoveryTries {
		if err = m.restartAndGate(ctx, restartOperator); err == nil {
			err = m.awaitCalm(ctx)
		}
		if !errors.As(err, new(Crash)) {
			break
		}
	}
	return err
}

// awaitCalm lets the operator finish what it had begun, so that no later object gets the blame.
func (m *Monitor) awaitCalm(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, gateTimeout)
	defer cancel()
	guarded, release := m.Guard(ctx)
	defer release()
	select {
	case <-m.OperatorCaughtUp(true):
		return m.Trouble(ctx)
	case <-guarded.Done():
		return context.Cause(guarded)
	}
}

func (m *Monitor) restartAndGate(ctx context.Context, restartOperator bool) error {
	_ = m.checkHealth(ctx)
	m.state.Lock()
	ended := slices.Clone(m.ended)
	m.state.Unlock()
	for _, component := range m.components {
		if slices.Contains(ended, component) || component == artifact.Operator && restartOperator {
			if err := m.keda.Restart(ctx, component); err != nil {
				return err
			}
		}
	}
	m.forgiveCrashes(ctx)
	return m.Gate(ctx, false)
}

func (m *Monitor) forgiveCrashes(ctx context.Context) {
	_ = m.checkHealth(ctx)
	m.state.Lock()
	defer m.state.Unlock()
	m.lock.Lock()
	defer m.lock.Unlock()
	m.ended, m.crashes, m.killed = nil, nil, nil
}
