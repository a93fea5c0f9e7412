package keda

import (
	"bytes"
	"context"
	"regexp"
	"strconv"
	"time"
)

// awaitIdle returns once the operator's own metrics show a moment with nothing queued or in hand.
// An object that waits to be retried is not in the queue.
func (m *Monitor) awaitIdle(ctx context.Context) error {
	// Each look costs the operator time that it needs for the queue.
	for wait := shortestTick; ; wait = min(2*wait, 100*time.Millisecond) {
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
