package install

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// OperatorCaughtUp returns a channel that closes once the operator has seen every change of an HPA
// so far, has finished the work that those caused, and the journal holds all of that. If specs is
// set, the same holds for the changes of ScaledObjects.
func (k *KEDA) OperatorCaughtUp(specs bool) <-chan struct{} { return k.operator.request(specs) }

// AwaitOperator waits for OperatorCaughtUp.
func (k *KEDA) AwaitOperator(ctx context.Context, specs bool) error {
	return k.operator.await(ctx, specs)
}

func (k *KEDA) operatorRound(ctx context.Context, specs bool) error {
	if err := k.changeCanaries(ctx, specs); err != nil {
		return err
	}
	if err := k.awaitIdle(ctx); err != nil {
		return err
	}
	return k.Logs.Read(ctx)
}

// changeCanaries changes the held canaries, and waits until the operator has begun to reconcile them.
func (k *KEDA) changeCanaries(ctx context.Context, specs bool) error {
	reconciles := func(name string) int { return k.Logs.Reconciles(k.canary.ref(name)).Started }
	specBefore := reconciles(bySpec)
	hpaBefore := reconciles(byHPA)
	err := k.client.Patch(ctx, kube.RefOf(k.canary.hpa(byHPA)), fmt.Sprintf(`{"metadata": {"labels": {"mark": "%d"}}}`, k.canary.mark()))
	if err == nil && specs {
		err = k.client.Patch(ctx, k.canary.ref(bySpec), fmt.Sprintf(`{"spec": {"cooldownPeriod": %d}}`, k.canary.mark()))
	}
	if err != nil {
		return err
	}
	return k.Logs.Await(ctx, func() bool {
		return reconciles(byHPA) > hpaBefore && (!specs || reconciles(bySpec) > specBefore)
	})
}

// awaitIdle returns once the operator's own metrics show a moment with nothing queued or in hand.
// An object that waits to be retried is not in the queue.
func (k *KEDA) awaitIdle(ctx context.Context) error {
	// The pauses grow, because each look costs the operator time that it needs for the queue.
	pauses := wait.Backoff{Duration: 30 * time.Millisecond, Factor: 2, Cap: 150 * time.Millisecond, Steps: math.MaxInt}
	return poll(ctx, pauses, func(ctx context.Context) (bool, error) {
		page, err := k.programs.OperatorMetrics(ctx)
		return err == nil && isIdle(page), err
	})
}

// isIdle reports whether a page of metrics shows that all work on ScaledObjects and ScaledJobs is done.
func isIdle(page []byte) bool {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(queueMetrics(page)))
	if err != nil {
		return false
	}
	added := totalOf(families["workqueue_adds_total"])
	finished := totalOf(families["workqueue_work_duration_seconds"])
	queued := totalOf(families["workqueue_depth"])
	inHand := totalOf(families["controller_runtime_active_workers"])
	return added > 0 && finished >= added && queued <= 0 && inHand == 0
}

// queueMetrics returns the lines about the operator's work. Most of a page is about single objects,
// and would take long to parse.
func queueMetrics(page []byte) (kept []byte) {
	for line := range bytes.Lines(page) {
		name := bytes.TrimPrefix(line, []byte("# TYPE "))
		if bytes.HasPrefix(name, []byte("workqueue_")) || bytes.HasPrefix(name, []byte("controller_runtime_active_workers")) {
			kept = append(kept, line...)
		}
	}
	return kept
}

// totalOf adds up the series of the two controllers. A histogram counts by its observations.
func totalOf(family *dto.MetricFamily) float64 {
	total := 0.0
	for _, series := range family.GetMetric() {
		if slices.ContainsFunc(series.GetLabel(), namesController) {
			// A series has only one of these, and the others are 0.
			total += series.GetCounter().GetValue() + series.GetGauge().GetValue() + float64(series.GetHistogram().GetSampleCount())
		}
	}
	return total
}

// namesController goes by a label's value, since its name differs between metrics and releases.
func namesController(label *dto.LabelPair) bool {
	return label.GetValue() == "scaledobject" || label.GetValue() == "scaledjob"
}
