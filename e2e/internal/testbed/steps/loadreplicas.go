package steps

import (
	"cmp"
	"context"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// maxFailingRounds ends a load step in which the triggers, or the HPA, keep failing.
const maxFailingRounds = 5

// countReplicas waits for a ScaledObject's target to come to rest while its servers answer.
func (l *LoadTest) countReplicas(ctx context.Context, load standin.Load, seen *trace.Load) error {
	round := l.usualRound()
	failingRounds := 0
	for range maxRounds {
		failedBefore := l.failedReads()
		stayed, err := l.staysFor(ctx, round, seen)
		if err != nil || judge.Flaps(seen.Replicas) {
			return err
		}
		if !stayed {
			// The polls have had the load by now, and only the HPA is still on its way. But it stops
			// at one replica, so at load 0 a poll must take the last step.
			round = l.usualRound()
			if load != "0" || !l.scalable.CanScaleToZero() || seen.Last() == 0 {
				round.polls = 0
			}
			continue
		}
		hpaFailure, err := l.checkHPA(ctx, seen)
		if err != nil {
			return err
		}
		readFailures := newFailures(failedBefore, l.failedReads())
		seen.Failure = cmp.Or(strings.Join(readFailures, "; "), hpaFailure)
		seen.AtRest = seen.Failure == ""
		failingRounds++
		if seen.AtRest || failingRounds == maxFailingRounds {
			return nil
		}
		round = l.usualRound()
	}
	return nil
}

// usualRound is how long a count must stay in order to be at rest.
func (l *LoadTest) usualRound() activity {
	if l.scalable.PollsScale() {
		return shortRest
	}
	return activity{passes: shortRest.passes}
}

// staysFor waits for a round's polls, and reports whether the target's count then stays for the
// round's passes of the HPA controller. It adds the counts so far to seen.
func (l *LoadTest) staysFor(ctx context.Context, round activity, seen *trace.Load) (bool, error) {
	if err := l.awaitPolls(ctx, l.object, round.polls); err != nil {
		return false, err
	}
	if err := l.awaitPods(ctx); err != nil {
		return false, err
	}
	if err := l.keda.Logs.Read(ctx); err != nil {
		return false, err
	}
	firstPass := l.hpaPasses()
	counts, err := l.target.takeCounts()
	for _, count := range counts {
		seen.Add(count)
	}
	if err != nil {
		return false, err
	}
	// If polls and the HPA disagree about a fallback, the count changes during the polls and then stays.
	if seen.Load == string(standin.Down) && len(counts) > 1 {
		return false, nil
	}
	err = l.keda.Logs.Await(ctx, func() bool {
		return l.target.hasChanged() || l.hpaPasses()-firstPass >= round.passes
	})
	if err != nil {
		return false, err
	}
	// The watch on the target may be behind, so the API server has the last word.
	now, err := l.client.Replicas(ctx, l.target.ref)
	// A target with too many pods is deleted, and only the kubelet's error says why.
	work, podsErr := l.lookAtPods(ctx)
	return now == seen.Last() && !l.target.hasChanged() && !work.isDue, cmp.Or(podsErr, err)
}

// checkHPA notes the readings of pods that the HPA has got. If the HPA has not worked out the
// count from its metrics, it also says why.
func (l *LoadTest) checkHPA(ctx context.Context, seen *trace.Load) (failure string, err error) {
	stored, _, err := l.hpasOf(ctx, l.object)
	if stored == nil {
		return "the HPA is gone", err
	}
	hpa := readHPA(stored)
	seen.Resources = hpa.resourcesRead()
	active := hpa.condition("ScalingActive")
	switch {
	// An HPA reads no metric while its target is at zero.
	case seen.Last() == 0:
		return "", nil
	case active.Status != "True":
		return cmp.Or(active.Message, "the HPA has read no metric"), nil
	case l.target.hasPods() && l.kubelet.cannotLoad(hpa.singleContainerResources()):
		return "the container that a trigger names has no request, of which the load would be a percentage", nil
	case hpa.holdsBack() != "":
		return "the HPA is holding back: " + hpa.holdsBack(), nil
	}
	return "", nil
}
