package steps

import (
	"context"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

// errRecovered ends the watch on the subject once KEDA has seen its servers answer again.
var errRecovered = errors.New("recovered")

// outage returns nil unless the steps have left a stand-in down.
func (r *run) outage() *trace.Outage {
	down := lo.CountBy(r.served, func(s servedTrigger) bool { return r.metrics.of(s.name) == scenarios.MetricFails })
	if down == 0 {
		return nil
	}
	return &trace.Outage{OfAll: down == len(r.served), WasSound: r.wasSound}
}

// ignoreFailedReconcilesSoFar is for when the servers are back: only a later reconcile can show a fault.
func (r *run) ignoreFailedReconcilesSoFar(ctx context.Context) {
	_ = r.keda.Logs.Read(ctx) // It fails only if the cluster does, which the testbed reports.
	r.reconcilesBefore = r.keda.Logs.Reconciles(r.subject).Started
	for ref, object := range r.followed {
		object.reconcilesBefore = r.keda.Logs.Reconciles(ref).Started
	}
}

// failAndRecover has the servers fail until KEDA has met that often enough, and in one whole poll.
func (r *run) failAndRecover(ctx context.Context, step scenarios.Step) error {
	subject, err := r.storedSubject(ctx)
	if subject == nil {
		return err
	}
	before := r.metrics
	fallback := readScalable(subject).Spec.Fallback
	if err := r.setMetrics(ctx, before.with(step)); err != nil {
		return err
	}
	polls := shortRest.polls
	if fallback == nil {
		polls += step.Times - 1
	}
	if err := r.awaitPolls(ctx, subject, polls); err != nil {
		return err
	}
	if fallback == nil {
		return r.setMetrics(ctx, before)
	}
	// Reads for the HPA count toward a fallback too, so only KEDA's own count will do.
	count := failureCount{wanted: step.Times, recover: func() error { return r.setMetrics(ctx, before) }}
	err = r.client.Follow(ctx, r.subject, func(objects []kube.Object) error {
		for i := range objects {
			if objects[i].GetName() == r.subject.Name {
				return count.note(mostFailures(readScalable(&objects[i])))
			}
		}
		return nil
	})
	if !errors.Is(err, errRecovered) {
		return err
	}
	return count.overshoot(fallback.FailureThreshold)
}

// failureCount follows KEDA's count of failures up to the wanted one, and until it falls again.
type failureCount struct {
	wanted, most int
	recover      func() error
}

func (c *failureCount) note(failures int) error {
	hadEnough := c.most >= c.wanted
	fell := failures < c.most
	c.most = max(c.most, failures)
	switch {
	case hadEnough && fell:
		return errRecovered
	case !hadEnough && c.most >= c.wanted:
		return c.recover()
	}
	return nil
}

// overshoot keeps a fallback that the suite's own delay has brought from becoming a finding.
func (c *failureCount) overshoot(threshold int) error {
	if c.wanted <= threshold && c.most > threshold {
		return fmt.Errorf("KEDA counted %d failures before the server could recover, and so passed failureThreshold; raise that", c.most)
	}
	return nil
}
