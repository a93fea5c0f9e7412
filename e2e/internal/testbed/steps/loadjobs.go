package steps

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// countJobs counts the Jobs that a load brings.
func (l *LoadTest) countJobs(ctx context.Context, load standin.Load, seen *trace.Load) error {
	if err := l.awaitPolls(ctx, l.object, shortRest.polls); err != nil {
		return err
	}
	// The first of those polls may have read the load before this one.
	l.ignoreFailedWritesSoFar()
	// No Job ever ends here, so those of a higher load must be deleted first.
	if load.Number() <= l.lastLoad.Number() {
		if err := l.client.DeleteAll(ctx, l.jobs()); err != nil {
			return err
		}
		if err := l.awaitPolls(ctx, l.object, shortRest.polls); err != nil {
			return err
		}
	}
	for range maxRounds {
		jobs, err := l.runningJobs(ctx)
		if err != nil {
			return err
		}
		if len(seen.Replicas) > 0 && seen.Last() == len(jobs) {
			if load != standin.Down {
				seen.Failure, err = l.pollFailure(ctx)
			}
			seen.AtRest = err == nil && seen.Failure == ""
			return err
		}
		seen.Add(len(jobs))
		if err := l.awaitPolls(ctx, l.object, 1); err != nil {
			return err
		}
	}
	return nil
}

// pollFailure returns the words with which a ScaledJob's polls fail now, if they do.
func (l *LoadTest) pollFailure(ctx context.Context) (string, error) {
	earlier, err := l.keda.FailureEvents(ctx, l.object)
	if err != nil {
		return "", err
	}
	reader := &triggerReader{run: l.run, object: l.object, counted: earlier}
	if len(earlier) == 0 && !reader.pollFailed() {
		return "", nil
	}
	// Events do not say which poll they are about, so only those that a further poll adds can tell.
	if err := l.awaitPolls(ctx, l.object, 1); err != nil {
		return "", err
	}
	failures, err := reader.failureEvents(ctx)
	words := strings.Join(failures, "; ")
	if reader.pollFailed() {
		words = cmp.Or(words, "KEDA reports that a trigger is not working")
	}
	return words, err
}

// editBesideJobs records what a harmless edit of the ScaledJob does to its running Jobs, if it has any.
func (l *LoadTest) editBesideJobs(ctx context.Context) error {
	before, err := l.runningJobs(ctx)
	if len(before) == 0 {
		return err
	}
	l.wasEdited = true
	if err := l.keda.Logs.Read(ctx); err != nil {
		return err
	}
	reconciles := l.keda.Logs.Reconciles(l.subject).Started
	// No Job ever ends here, so the length of their history changes nothing.
	if err := l.client.Patch(ctx, l.subject, `{"spec": {"failedJobsHistoryLimit": 987}}`); err != nil {
		return err
	}
	if err := l.keda.Logs.Await(ctx, func() bool { return l.keda.Logs.Reconciles(l.subject).Started > reconciles }); err != nil {
		return err
	}
	if _, err := l.operator().settle(ctx, l.subject, reconciles, true); err != nil {
		return err
	}
	after, err := l.runningJobs(ctx)
	if err == nil {
		l.trace.Add(trace.Event{JobsAtEdit: &trace.Jobs{Running: len(before), Deleted: len(lo.Without(before, after...))}})
	}
	return err
}
