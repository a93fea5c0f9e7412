package keda

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

// OperatorCaughtUp returns a channel that closes once the operator has seen every change of an
// HPA so far (with specs, of a ScaledObject too), has finished what those caused, and the journal
// holds all of that.
func (m *Monitor) OperatorCaughtUp(specs bool) <-chan struct{} { return m.operator.request(specs) }

func (m *Monitor) operatorRound(ctx context.Context, specs bool) error {
	if err := m.nudge(ctx, specs); err != nil {
		return err
	}
	if err := m.awaitIdle(ctx); err != nil {
		return err
	}
	return m.Read(ctx)
}

// nudge changes the held canaries, and waits until the operator has turned to them.
func (m *Monitor) nudge(ctx context.Context, specs bool) error {
	spec, hpa := m.canary.ref(bySpec), m.canary.ref(byHPA)
	specBefore, hpaBefore := m.Reconciles(spec).Started, m.Reconciles(hpa).Started
	err := m.client.Patch(ctx, kube.RefOf(m.canary.hpa(byHPA)), fmt.Sprintf(`{"metadata": {"labels": {"mark": "%d"}}}`, m.canary.mark()))
	if err == nil && specs {
		err = m.client.Patch(ctx, spec, fmt.Sprintf(`{"spec": {"cooldownPeriod": %d}}`, m.canary.mark()))
	}
	if err != nil {
		return err
	}
	return m.Await(ctx, func() bool {
		return m.Reconciles(hpa).Started > hpaBefore && (!specs || m.Reconciles(spec).Started > specBefore)
	})
}

// awaitIdle returns once the operator's own metrics show a moment with nothing queued or in hand.
// An object that waits to be retried is not in the queue.
func (m *Monitor) awaitIdle(ctx context.Context) error {
	// Each look costs the operator time that it needs for the queue.
	for wait := 2 * shortestTick; ; wait = min(2*wait, 150*time.Millisecond) {
		page, err := m.keda.OperatorMetrics(ctx)
		if err != nil || isIdle(page) {
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}

var queueSample = regexp.MustCompile(`^(\w+)\{.*"scaled(?:object|job)".*\} (\S+)`)

func isIdle(page []byte) bool {
	totals := map[string]float64{}
	for line := range bytes.Lines(page) {
		if !bytes.HasPrefix(line, []byte("workqueue_")) && !bytes.HasPrefix(line, []byte("controller_runtime_active_workers")) {
			continue
		}
		if match := queueSample.FindSubmatch(line); match != nil {
			value, _ := strconv.ParseFloat(string(match[2]), 64)
			totals[string(match[1])] += value
		}
	}
	added := totals["workqueue_adds_total"]
	return added > 0 && totals["workqueue_work_duration_seconds_count"] >= added &&
		totals["workqueue_depth"] <= 0 && totals["controller_runtime_active_workers"] == 0
}
