// Package keda follows a running KEDA: it reads its logs, gates on its readiness, and proves
// that it has caught up with the cluster.
package keda

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

const (
	// shortestTick is how often the logs are read, where reading is cheap.
	shortestTick = 15 * time.Millisecond
	healthPeriod = 200 * time.Millisecond
	readTimeout  = 30 * time.Second
)

// Monitor follows one installation.
type Monitor struct {
	*Journal

	cluster cluster.Cluster
	keda    cluster.KEDA
	client  *kube.Client
	save    func(log, line string)

	reading    sync.Mutex
	streams    []*stream
	exitsSeen  int
	lastErrors map[artifact.Component]string

	state sync.Mutex
	tick  chan struct{}
	// fault is a death in the control plane, and killed one of KEDA's that KEDA did not cause.
	fault, killed error
	// ended lists the components that have exited and not been restarted.
	ended []artifact.Component

	components         []artifact.Component
	canary             canary
	conditions         conditions
	operator, webhooks *barrier
	workers            sync.WaitGroup
	stop               context.CancelFunc
}

// stream splits a log into lines. Its component is empty for the audit log.
type stream struct {
	component artifact.Component
	tail      cluster.Tail
	partial   []byte
}

// Follow starts reading. It passes every line to save, with the name of its log.
func Follow(c cluster.Cluster, k cluster.KEDA, client *kube.Client, components []artifact.Component, save func(log, line string)) *Monitor {
	ctx, stop := context.WithCancel(context.Background())
	m := &Monitor{Journal: newJournal(), cluster: c, keda: k, client: client, save: save, components: components, stop: stop,
		tick: make(chan struct{}), lastErrors: map[artifact.Component]string{}, canary: newCanary()}
	for _, component := range components {
		m.streams = append(m.streams, &stream{component: component, tail: k.Log(component)})
	}
	m.streams = append(m.streams, &stream{tail: c.Audit()})
	m.operator, m.webhooks = newBarrier(m.operatorRound), newBarrier(m.webhookRound)
	m.workers.Go(func() { m.poll(ctx) })
	m.workers.Go(func() { m.operator.serve(ctx) })
	m.workers.Go(func() { m.webhooks.serve(ctx) })
	for _, kind := range []string{"ScaledObject", "ScaledJob"} {
		m.workers.Go(func() { m.conditions.follow(ctx, client, kind) })
	}
	return m
}

// Close saves the rest of the logs, and stops.
func (m *Monitor) Close(ctx context.Context) {
	m.stop()
	m.workers.Wait()
	_ = m.Read(ctx)
}

func (m *Monitor) poll(ctx context.Context) {
	for checked := (time.Time{}); ctx.Err() == nil; {
		start := time.Now()
		if start.Sub(checked) > healthPeriod {
			checked = start
			_ = m.checkHealth(ctx)
		} else {
			_ = m.Read(ctx)
		}
		m.state.Lock()
		close(m.tick)
		m.tick = make(chan struct{})
		m.state.Unlock()
		_ = pause(ctx, min(max(shortestTick, 2*time.Since(start)), healthPeriod))
	}
}

// Read brings the journal up to the moment of the call.
func (m *Monitor) Read(ctx context.Context) error {
	m.reading.Lock()
	defer m.reading.Unlock()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var errs []error
	for _, s := range m.streams {
		data, err := s.tail.Next(ctx)
		errs, s.partial = append(errs, err), append(s.partial, data...)
		for {
			line, rest, complete := bytes.Cut(s.partial, []byte("\n"))
			if !complete {
				break
			}
			m.addLogLine(s.component, line)
			s.partial = rest
		}
	}
	return errors.Join(errs...)
}

func (m *Monitor) addLogLine(component artifact.Component, line []byte) {
	if component == "" {
		var event auditEvent
		// A patch's body need not be an object; the other fields are read all the same.
		_ = json.Unmarshal(line, &event)
		if m.addAudit(event); event.isHPAWrite() {
			m.save("hpa-writes", event.String())
		}
		return
	}
	m.save("keda-"+string(component), string(line))
	entry := parseEntry(string(line))
	m.addLine(component, entry, time.Now())
	switch {
	case entry.isPanic():
		m.lastErrors[component] = entry.panicText()
	case entry.Level == "ERROR" || entry.Level == "" && m.lastErrors[component] == "":
		m.lastErrors[component] = entry.Line
	}
}

// Await returns once done holds. It asks again each time that the logs have been read.
func (m *Monitor) Await(ctx context.Context, done func() bool) error {
	for {
		m.state.Lock()
		tick := m.tick
		m.state.Unlock()
		if done() {
			return nil
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
