package steps

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// maxFalls is how often a fall to zero is undone. If it comes once more, zero is the count.
const maxFalls = 10

// The operator's lines about a fallback hold these texts, in every release.
const (
	fallbackUsed     = "fallback.replicas"
	fallbackDeclined = "Fallback can only be enabled"
	fallbackFailed   = "error performing fallback"
)

// countReplicasWhileDown waits for a ScaledObject's target to come to rest while its servers fail.
func (l *LoadTest) countReplicasWhileDown(ctx context.Context, seen *trace.Load) error {
	round := l.usualRound()
	if fallback := l.scalable.Spec.Fallback; fallback != nil {
		seen.Fallback = &trace.Fallback{Threshold: fallback.FailureThreshold, Replicas: fallback.Replicas, Behavior: fallback.Behavior}
		l.keda.Logs.Seek(l.namespace.Name, fallbackUsed)
		l.keda.Logs.Seek(l.namespace.Name, fallbackDeclined)
		// It depends on the release whether polls or the HPA's reads count toward the threshold.
		round.polls += fallback.FailureThreshold
		round.passes += fallback.FailureThreshold
	}
	for range maxRounds {
		failedBefore := l.failedReads()
		stayed, err := l.staysFor(ctx, round, seen)
		if err != nil {
			return err
		}
		// A high threshold, or many falls, may take longer than one step is given.
		l.noteProgress()
		failedAfter := l.failedReads()
		seen.FailedReads += max(0, totalOf(failedAfter)-totalOf(failedBefore))
		fell, err := l.undoFallToZero(ctx, seen)
		if err != nil || judge.Flaps(seen.Replicas) {
			return err
		}
		atRest := stayed && !fell
		next := l.usualRound()
		if atRest && seen.Fallback != nil {
			next, err = l.followFallback(ctx, round, newFailures(failedBefore, failedAfter), seen)
			if err != nil {
				return err
			}
			atRest = next == activity{}
		}
		if atRest {
			// The HPA is expected to fail here.
			_, err = l.checkHPA(ctx, seen)
			seen.AtRest = err == nil
			return err
		}
		round = next
	}
	return nil
}

func totalOf(counts map[string]int) int { return lo.Sum(slices.Collect(maps.Values(counts))) }

// undoFallToZero records that KEDA has scaled the target to zero although reads fail, and puts the
// replicas back, so that the step can go on to see what KEDA does as a rule.
//
// In 2.20 a failed read for the HPA closes the object's scalers. A poll that is under way then
// loses its own failure, and takes the triggers for idle. Whether that happens within a step is
// chance, which must not decide the count.
func (l *LoadTest) undoFallToZero(ctx context.Context, seen *trace.Load) (fell bool, err error) {
	before, fell := countBeforeFall(seen.Replicas, lo.FromPtr(l.scalable.Spec.IdleReplicaCount))
	if !fell || seen.FailedReads == 0 || !l.scalable.CanScaleToZero() || len(seen.FallsFrom) == maxFalls {
		return false, nil
	}
	seen.FallsFrom = append(seen.FallsFrom, before)
	seen.Replicas = []int{before}
	return true, l.target.reset(ctx, before)
}

// countBeforeFall returns the count from which the target first went down to its idle count.
func countBeforeFall(counts []int, idle int) (before int, fell bool) {
	for i := 1; i < len(counts); i++ {
		if counts[i] == idle && counts[i-1] > idle {
			return counts[i-1], true
		}
	}
	return 0, false
}

// followFallback notes how the fallback stands after a round in which the count stayed, and in
// which the reads had these failures. It returns the next round, which is empty if none is needed.
func (l *LoadTest) followFallback(ctx context.Context, round activity, failures []string, seen *trace.Load) (activity, error) {
	subject, err := l.storedSubject(ctx)
	if subject == nil {
		return shortRest, err
	}
	object := readScalable(subject)
	before := *seen.Fallback
	now := seen.Fallback
	now.Counted = min(mostFailures(object), now.Threshold+1)
	now.Declined = l.keda.Logs.Found(l.namespace.Name, fallbackDeclined) != ""
	now.Started = l.keda.Logs.Found(l.namespace.Name, fallbackUsed) != "" ||
		now.Counted > now.Threshold && !slices.Contains(failures, fallbackFailed)
	// A scaler that connects as it is built is gone after its first failure, and KEDA then abandons its polls.
	byOnePoll := now.Started && now.Counted <= now.Threshold && l.keda.Logs.AbandonedPolls(l.subject) > 0
	now.WonRace = byOnePoll && seen.Replicas[0] > 0 && !object.UsesCachedMetrics()
	// At zero the HPA reads nothing, so the other triggers' counts may never rise.
	now.InPart = seen.Last() > 0 && fallsBackInPart(object, false)
	if len(failures) > 0 {
		seen.Failure = failures[0]
	}

	next := nextFallbackRound(before, *now, round, len(failures) > 0)
	if next != (activity{}) || now.Started || len(failures) == 0 {
		return next, nil
	}
	// The HPA's reads reach KEDA only through the adapter.
	if l.keda.AdapterWorks(ctx) != nil {
		return longRest, nil
	}
	now.Stalled = true
	return next, nil
}

// nextFallbackRound says how much longer the count must stay, from how the fallback stood before
// and after a round. The result is empty if nothing more can come of the fallback.
func nextFallbackRound(before, now trace.Fallback, round activity, readsFail bool) activity {
	switch {
	case now.Started && before.Started && !now.InPart && !before.InPart:
		return activity{}
	// It may have started only just now, so the HPA needs another turn.
	case now.Started:
		return shortRest
	// Some scalers report a value when their server is down.
	case !readsFail:
		return activity{}
	// A busy KEDA loses counts. So a fallback is given up only once the count has stood still for long.
	case round == longRest && now.Counted == before.Counted:
		return activity{}
	}
	return longRest
}
