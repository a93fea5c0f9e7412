package steps

import (
	"context"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
)

const (
	// After longGapStreak failures the operator waits 2.5 s before it tries again. After
	// shortGapStreak it waits 0.6 s, which is time enough where nothing else is going on.
	longGapStreak  = 10
	shortGapStreak = 8
	// maxBarriers ends the wait for an object that is reconciled again and again because its HPA's status changes.
	maxBarriers = 3
)

// operator is what waiting for KEDA's operator needs.
type operator struct {
	logs *kedalog.Reader
	// caughtUp is the barrier. specChanged says that a ScaledObject has changed, and not only an HPA.
	caughtUp func(specChanged bool) <-chan struct{}
	get      func(context.Context, kube.Ref) (*kube.Object, error)
}

func (c *Cluster) operator() operator {
	return operator{logs: c.keda.Logs, caughtUp: c.keda.OperatorCaughtUp, get: c.client.Get}
}

// neverSettles reports that the operator keeps failing on an object, or keeps writing its HPA.
func neverSettles(result trace.Reconciles) bool {
	return result.Failures != nil || judge.IsRunaway(result)
}

// settle waits until the operator has finished with an object. Of its reconciles, the first
// reconcilesBefore do not count, since they came before the change that is waited for.
//
// The operator logs the start of a reconcile and its failure, but not its success. A reconcile has
// succeeded if it started before a barrier and no failure was logged by that barrier's end.
func (o operator) settle(ctx context.Context, ref kube.Ref, reconcilesBefore int, specChanged bool) (trace.Reconciles, error) {
	writesBefore := o.logs.Notes(ref.Namespace).HPAWrites
	var result trace.Reconciles
	now := o.logs.Reconciles(ref)
	// An object that was failing before may be retried once more before the operator sees the change.
	stale := specChanged && reconcilesBefore > 0 && now.Failures.InARow > 0 && !judge.WaitsForServer(now.Failures)
	lasts := rememberingLast(judge.Lasts)
	waitsForServer := rememberingLast(judge.WaitsForServer)
	failedBefore := now.LastFailed
	// givesUp reads the logs into now and result. It needs no barrier, which an object that keeps
	// the operator busy would hold up.
	givesUp := func() bool {
		now = o.logs.Reconciles(ref)
		// A reconcile can wait seconds for its server, and the next begins within milliseconds. No look
		// may ever fall between the two, so such a failure counts as soon as it is logged.
		isFailing := now.LastFailed == now.Started || now.LastFailed > failedBefore && waitsForServer(now.Failures)
		if !stale && now.LastFailed > reconcilesBefore && isFailing && lasts(now.Failures) {
			result.Failures = new(now.Failures)
		}
		result.HPAWrites = o.logs.Notes(ref.Namespace).HPAWrites - writesBefore
		return neverSettles(result)
	}
	for round := 1; !givesUp(); round++ {
		before := now
		caughtUp := o.caughtUp(specChanged && round == 1)
		err := o.logs.Await(ctx, func() bool {
			// In this order, what is read of the journal is no older than the barrier.
			passed := isClosed(caughtUp)
			return givesUp() || passed
		})
		if err != nil || neverSettles(result) {
			return result, err
		}
		stale = false
		hasSucceeded := now.Failures.InARow == 0 || now.LastFailed < before.Started
		if hasSucceeded {
			if now.Started == before.Started || round >= maxBarriers {
				break
			}
			continue
		}
		// No retry comes for an object that is gone.
		if object, err := o.get(ctx, ref); object == nil {
			return trace.Reconciles{}, err
		}
		round = 1
		if err := o.logs.Await(ctx, func() bool { return givesUp() || now.Started > now.LastFailed }); err != nil {
			return result, err
		}
	}
	return result, nil
}

// awaitGapInRetries lets a change to a failing object fall between two retries, as a person's would.
// A retry that is under way can pick up half of the change: in KEDA 2.14 to 2.16 it then rebuilds
// the scaler of an object that is being deleted, which hides the stale-scaler bug.
func (o operator) awaitGapInRetries(ctx context.Context, ref kube.Ref, reconcilesBefore int, alone bool) error {
	// It may have recovered since, as when its server came back.
	if result, err := o.settle(ctx, ref, reconcilesBefore, false); result.Failures == nil {
		return err
	}
	streak := longGapStreak
	if alone {
		streak = shortGapStreak
	}
	waitsForServer := rememberingLast(judge.WaitsForServer)
	return o.logs.Await(ctx, func() bool {
		now := o.logs.Reconciles(ref)
		return waitsForServer(now.Failures) || now.Failures.InARow >= streak && now.LastFailed == now.Started
	})
}

// rememberingLast caches the last answer of a test that matches patterns. That matters because
// every line of the log wakes each scenario that waits.
func rememberingLast(holds func(trace.Failures) bool) func(trace.Failures) bool {
	var last *trace.Failures
	var answer bool
	return func(failures trace.Failures) bool {
		if last == nil || *last != failures {
			last = &failures
			answer = holds(failures)
		}
		return answer
	}
}
