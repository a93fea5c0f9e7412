package steps

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// KEDA logs no poll. But if an object's Active condition is unknown, the next poll sets it, or logs
// why it could not. So a poll is made to show by setting that condition to unknown.

// ForgetPolls makes the subject's Active condition unknown, so that the next KEDA's first poll shows.
func (n *Namespace) ForgetPolls(ctx context.Context, client *kube.Client) error {
	ref := n.subject()
	subject, err := client.Get(ctx, ref)
	if subject == nil {
		return err
	}
	i := slices.IndexFunc(kube.ConditionsOf(subject), func(c kube.Condition) bool { return c.Type == "Active" })
	if i < 0 {
		return nil
	}
	return client.SetConditionStatus(ctx, ref, i, "Unknown")
}

// awaitsPoll recognises an Active condition that is unknown only through ForgetPolls.
func awaitsPoll(object kube.Object) bool {
	active := kube.ConditionOf(&object, "Active")
	return active.Status == "Unknown" && strings.HasPrefix(active.Reason, "Scaler")
}

// pollsShow is false for an object that KEDA does not poll, and for a paused one, whose polls end early.
func (r *run) pollsShow(subject *kube.Object) bool {
	annotations := subject.GetAnnotations()
	followed := r.followed[r.subject]
	// KEDA 2.12 pauses even if the annotation says false. One that pauses a single direction stops no poll.
	hasStopped := kube.ConditionOf(subject, "Paused").Status == "True" && (annotations[keda.Paused] != "" || keda.AsksForPause(annotations))
	if followed == nil || hasStopped || subject.GetDeletionTimestamp() != nil {
		return false
	}
	// A poll that cannot build its scalers sets no condition, but shows in the log.
	areAbandoned := r.metrics.fail() && r.keda.Logs.AbandonedPolls(r.subject) > 0
	return areAbandoned || followed.failures == nil && !keda.AsksForPause(annotations)
}

// pollCounter makes the polls of an object show, one after the other.
type pollCounter struct {
	shown  func() int
	forget func(context.Context) error
	// awaited is the value of shown that the next poll brings.
	awaited int
}

func (r *run) pollCounter(subject *kube.Object) *pollCounter {
	return &pollCounter{
		shown: func() int {
			return r.keda.Conditions.Reached(subject.GetUID()).Polls + r.keda.Logs.AbandonedPolls(r.subject)
		},
		forget: func(ctx context.Context) error { return r.namespace.ForgetPolls(ctx, r.client) },
	}
}

// expectPoll makes the next poll show. It counts first, since that poll may come before forget has returned.
func (p *pollCounter) expectPoll(ctx context.Context) error {
	p.awaited = p.shown() + 1
	return p.forget(ctx)
}

func (p *pollCounter) hasPolled() bool { return p.shown() >= p.awaited }

// areEnoughPolls also asks for the time that so many polls take. Some that seem to show are none:
// a reconcile can write back the condition that it had read.
func areEnoughPolls(shown, wanted int, took, interval time.Duration) bool {
	return shown >= wanted && took >= time.Duration(wanted-1)*interval
}

// awaitPolls returns once KEDA has polled the subject so many times.
func (r *run) awaitPolls(ctx context.Context, subject *kube.Object, polls int) error {
	// Polls that were abandoned earlier must be read now, so that they do not count later.
	if err := r.keda.Logs.Read(ctx); err != nil {
		return err
	}
	counter := r.pollCounter(subject)
	interval := readScalable(subject).PollingInterval()
	start := time.Now()
	for shown := 0; !areEnoughPolls(shown, polls, time.Since(start), interval); shown++ {
		if err := counter.expectPoll(ctx); err != nil {
			return err
		}
		if err := r.keda.Logs.Await(ctx, counter.hasPolled); err != nil {
			return err
		}
	}
	return nil
}
