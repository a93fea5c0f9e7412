package steps

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Namespace is a scenario's place on a cluster, and what it has stored there. It outlasts an upgrade.
type Namespace struct {
	Name string
	// RefusesUnknownFields stores none of KEDA's objects of which the API server would drop a field.
	RefusesUnknownFields bool

	scenario *scenarios.Scenario
	missing  []trace.Credential
	// now is the one moment that placeholders count from. With the clock, a passing minute would edit a spec.
	now time.Time
	// sent holds every object that may be stored, with its UID once that is known.
	sent map[kube.Ref]types.UID
	// hasPods is set if pods were played in it.
	hasPods bool
	// controlled holds the kinds whose real controllers make those.
	controlled []kube.Ref
	// jobs are those that ran before an upgrade.
	jobs []string
}

// NewNamespace returns a place that nothing has used yet.
func NewNamespace(name string, scenario *scenarios.Scenario, missing []trace.Credential) *Namespace {
	return &Namespace{Name: name, scenario: scenario, missing: missing, now: time.Now(), sent: map[kube.Ref]types.UID{}}
}

// subject returns the ScaledObject or ScaledJob that the scenario is about.
func (n *Namespace) subject() kube.Ref {
	reference, _ := n.scenario.SubjectReference() // A scenario that loads has one.
	return kube.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind, Namespace: n.Name, Name: reference.Name}
}

// isReconciling reports whether the operator may still be at work on one of the scenario's objects.
// It logs the start of a reconcile and its failure, and the first poll shows that one has succeeded.
func (r *run) isReconciling() bool {
	for ref, uid := range r.namespace.sent {
		reconciles := r.keda.Logs.Reconciles(ref)
		if reconciles.Started > reconciles.LastFailed && r.keda.Conditions.Reached(uid).Polls == 0 {
			return true
		}
	}
	return false
}

// CleanUp deletes what the scenario stored, letting the operator end its polls first. A panic that
// this brings is added to the trace. Only the empty namespace stays.
func (c *Cluster) CleanUp(ctx context.Context, n *Namespace, t *trace.Trace) {
	r := c.newRun(n, t)
	t.Add(trace.Event{Step: &trace.Step{Action: trace.CleanUp}})
	for ref, uid := range n.sent {
		if !keda.IsScalable(ref.Kind) {
			continue
		}
		err := r.within(ctx, "cleaning up", func(ctx context.Context) error { return r.release(ctx, ref, uid) })
		// An object that the operator will not release is purged below.
		if err == nil {
			delete(n.sent, ref)
		}
	}
	if ctx.Err() == nil {
		r.notePanic(ctx)
		c.Purge(ctx, n)
	}
}

// release returns nil once a ScaledObject or ScaledJob is gone in the ordinary way.
func (r *run) release(ctx context.Context, ref kube.Ref, uid types.UID) error {
	if r.keda.Conditions.Reached(uid).Deleting {
		return errHeld
	}
	reconcilesBefore := r.keda.Logs.Reconciles(ref).Started
	if err := r.client.Delete(ctx, ref); err != nil {
		return err
	}
	gone := func() bool { return !r.keda.Conditions.Reached(uid).Stored }
	if err := r.keda.Logs.Await(ctx, func() bool { return gone() || r.keda.Logs.Reconciles(ref).Started > reconcilesBefore }); err != nil {
		return err
	}
	// Most objects go at once, and need no barrier.
	var caughtUp <-chan struct{}
	start := time.Now()
	err := r.keda.Logs.Await(ctx, func() bool {
		if caughtUp == nil && time.Since(start) > lookPause {
			caughtUp = r.keda.OperatorCaughtUp(false)
		}
		return gone() || isClosed(caughtUp)
	})
	if err == nil && !gone() {
		return errHeld
	}
	return err
}

var errHeld = errors.New("a finalizer holds the object")

// Purge deletes what the scenario stored without waiting for KEDA, which may have crashed.
// An object that will not go does harm only if it crashes KEDA, and then the readiness check fails.
func (c *Cluster) Purge(ctx context.Context, n *Namespace) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	// Targets go last, because the webhook wants one even of an object that only loses its finalizer.
	for ref := range n.sent {
		if keda.IsScalable(ref.Kind) {
			_ = c.client.Purge(ctx, ref)
		}
	}
	for ref := range n.sent {
		if !keda.IsScalable(ref.Kind) {
			_ = c.client.Delete(ctx, ref)
		}
	}
	// Pods go after their controllers, which would replace them.
	for _, kind := range n.controlled {
		_ = c.client.DeleteAll(ctx, kind)
	}
	if n.hasPods {
		_ = c.client.DeleteAll(ctx, podsIn(n.Name))
		_ = c.client.DeleteAll(ctx, readingOf(podsIn(n.Name)))
	}
	for _, of := range n.servedMetrics() {
		_ = c.files.Put(ctx, n.metricPath(of), nil)
	}
	c.keda.Logs.Forget(n.Name)
}
