package install

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// OperatorCaughtUp returns a channel that closes once the operator has seen every change of an
// HPA so far (with specs, of a ScaledObject too), has finished what those caused, and the journal
// holds all of that.
func (k *KEDA) OperatorCaughtUp(specs bool) <-chan struct{} { return k.operator.request(specs) }

// AwaitOperator waits for OperatorCaughtUp.
func (k *KEDA) AwaitOperator(ctx context.Context, specs bool) error {
	return k.operator.await(ctx, specs)
}

func (k *KEDA) operatorRound(ctx context.Context, specs bool) error {
	if err := k.nudge(ctx, specs); err != nil {
		return err
	}
	if err := k.awaitIdle(ctx); err != nil {
		return err
	}
	return k.Logs.Read(ctx)
}

// nudge changes the held canaries, and waits until the operator has turned to them.
func (k *KEDA) nudge(ctx context.Context, specs bool) error {
	spec, hpa := k.canary.ref(bySpec), k.canary.ref(byHPA)
	specBefore, hpaBefore := k.Logs.Reconciles(spec).Started, k.Logs.Reconciles(hpa).Started
	err := k.client.Patch(ctx, kube.RefOf(k.canary.hpa(byHPA)), fmt.Sprintf(`{"metadata": {"labels": {"mark": "%d"}}}`, k.canary.mark()))
	if err == nil && specs {
		err = k.client.Patch(ctx, spec, fmt.Sprintf(`{"spec": {"cooldownPeriod": %d}}`, k.canary.mark()))
	}
	if err != nil {
		return err
	}
	return k.Logs.Await(ctx, func() bool {
		return k.Logs.Reconciles(hpa).Started > hpaBefore && (!specs || k.Logs.Reconciles(spec).Started > specBefore)
	})
}

// awaitIdle returns once the operator's own metrics show a moment with nothing queued or in hand.
// An object that waits to be retried is not in the queue.
func (k *KEDA) awaitIdle(ctx context.Context) error {
	// Each look costs the operator time that it needs for the queue.
	for wait := 30 * time.Millisecond; ; wait = min(2*wait, 150*time.Millisecond) {
		page, err := k.programs.OperatorMetrics(ctx)
		if err != nil || isIdle(page) {
			return err
		}
		if err := Pause(ctx, wait); err != nil {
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
