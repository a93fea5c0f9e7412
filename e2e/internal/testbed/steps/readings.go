package steps

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// awaitFirstPoll gives a trigger that panics, or whose server is absent, the chance to show it.
func (r *run) awaitFirstPoll(ctx context.Context, subject *kube.Object) {
	if keda.AsksForPause(subject.GetAnnotations()) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, firstPollTimeout)
	defer cancel()
	_ = r.keda.Logs.Await(ctx, func() bool {
		return r.keda.Conditions.Reached(subject.GetUID()).Polls > 0 || len(r.failedReads()) > 0
	})
}

// unlessServerIsAbsent ends a slow reading once the log shows that it waits for an absent server:
// some client libraries retry for minutes.
func (r *run) unlessServerIsAbsent(ctx context.Context, read func(context.Context) (trace.Reading, error)) (trace.Reading, error) {
	absent := func() string { return judge.AbsentServer(r.keda.Logs.Notes(r.namespace.Name).Errors) }
	readCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		// It fails only once the reading has ended by itself.
		_ = wait.PollUntilContextCancel(readCtx, slowReading, false, func(context.Context) (bool, error) { return absent() != "", nil })
	}()
	reading, err := read(readCtx)
	if readCtx.Err() != nil && ctx.Err() == nil {
		return trace.Reading{Failures: []string{absent()}}, nil
	}
	return reading, err
}

// readTriggers has KEDA read the subject's triggers, whatever its pollingInterval: once if all is
// well, and else until a failure has lasted or gone.
func (r *run) readTriggers(ctx context.Context, subject, hpa *kube.Object) error {
	hasTriggerToRead := slices.ContainsFunc(readScalable(subject).TriggerTypes(), keda.IsReadByKEDA)
	if !hasTriggerToRead || r.metrics.fail() || keda.AsksForPause(subject.GetAnnotations()) {
		return nil
	}
	// KEDA does not poll a ScaledJob that it takes for paused, whatever the annotations meant.
	if subject.GetKind() == keda.ScaledJob && len(pauseAnnotations(subject)) > 0 {
		now, err := r.storedSubject(ctx)
		if now == nil || kube.ConditionOf(now, "Paused").Status == "True" {
			return err
		}
	}
	reader := &triggerReader{run: r, object: subject}
	read := reader.byPoll
	if hpa != nil {
		reader.metrics = install.ExternalMetrics(specOf(hpa))
		read = reader.byAdapter
	} else if subject.GetKind() != keda.ScaledJob {
		return nil
	}
	for judge.NeedsAnotherReading(r.trace) {
		reading, err := r.unlessServerIsAbsent(ctx, read)
		if err != nil {
			return err
		}
		reader.readings++
		r.trace.Add(trace.Event{Reading: &reading})
	}
	return nil
}

// triggerReader has KEDA read an object's triggers, and tells each reading's failures from those of
// earlier ones. The first reading gets all the failures so far.
type triggerReader struct {
	*run
	object   *kube.Object
	metrics  []install.Metric
	readings int
	// counted holds how often each failure had been reported by the end of the last reading.
	counted map[string]int
	// readsWithoutHealth counts the reads that were made again because their result was lost.
	readsWithoutHealth int
}

// newFailures returns the failures that have been reported since the last reading.
func (t *triggerReader) newFailures(counts map[string]int) []string {
	failures := newFailures(t.counted, counts)
	t.counted = counts
	return failures
}

// newFailures returns, in order, the failures that have been reported again between two counts.
func newFailures(before, after map[string]int) []string {
	return lo.Filter(slices.Sorted(maps.Keys(after)), func(words string, _ int) bool { return after[words] != before[words] })
}

// byAdapter asks for each of the HPA's metrics, as the HPA controller would.
func (t *triggerReader) byAdapter(ctx context.Context) (reading trace.Reading, err error) {
	// A poll that has failed is a reading already, and an absent server can take long to fail again.
	if t.readings == 0 && len(t.failedReads()) > 0 {
		return trace.Reading{Failures: t.newFailures(t.failedReads())}, nil
	}
	if t.readings > 0 {
		if err := install.Pause(ctx, readingPause); err != nil {
			return reading, err
		}
	}
	for _, metric := range t.metrics {
		if err := t.keda.ReadMetric(ctx, t.namespace.Name, metric); err != nil {
			reading.Unserved = err.Error()
		}
	}
	if reading.Unserved != "" {
		if err := t.keda.AdapterWorks(ctx); err != nil {
			return reading, fmt.Errorf("the adapter serves no metric at all: %w", err)
		}
	}
	if err := t.keda.Logs.Read(ctx); err != nil {
		return reading, err
	}
	reading.Failures = t.newFailures(t.failedReads())
	if len(reading.Failures) > 0 || readScalable(t.object).Spec.Fallback == nil {
		return reading, nil
	}
	// In older releases a fallback hides the failure from the log, but not from the status.
	now, err := t.storedSubject(ctx)
	if now == nil {
		return reading, err
	}
	if failingMetrics(readScalable(now)) > 0 {
		reading.Failures = slices.Sorted(maps.Keys(t.counted))
	} else if t.mayHaveLostFailure(readScalable(now)) {
		t.readsWithoutHealth++
		return t.byAdapter(ctx)
	}
	return reading, nil
}

// maxReadsWithoutHealth bounds the reads of an object whose health KEDA does not record at all.
const maxReadsWithoutHealth = 5

// mayHaveLostFailure reports whether a trigger has failed before, and the status does not say how
// the last read went. Before 2.9 the adapter records that, and the operator can overwrite it.
func (t *triggerReader) mayHaveLostFailure(now keda.Scalable) bool {
	return len(t.counted) > 0 && len(now.Status.Health) == 0 && t.readsWithoutHealth < maxReadsWithoutHealth
}

// byPoll waits for a whole poll, since nothing else reads a ScaledJob's triggers.
func (t *triggerReader) byPoll(ctx context.Context) (trace.Reading, error) {
	polls := func() int { return t.keda.Conditions.Reached(t.object.GetUID()).Polls }
	before := 0
	if t.readings > 0 || t.subjectApplies > 1 {
		before = polls()
		if err := t.forcePoll(ctx); err != nil {
			return trace.Reading{}, err
		}
	}
	if err := t.keda.Logs.Await(ctx, func() bool { return polls() > before }); err != nil {
		return trace.Reading{}, err
	}
	failures, err := t.failureEvents(ctx)
	// The condition may have been left by an earlier poll, which the next one will show.
	if err == nil && t.pollFailed() && len(failures) == 0 {
		t.readings++
		return t.byPoll(ctx)
	}
	return trace.Reading{Failures: failures}, err
}

func (t *triggerReader) pollFailed() bool {
	return t.keda.Conditions.Reached(t.object.GetUID()).PollFailed
}

func (t *triggerReader) failureEvents(ctx context.Context) ([]string, error) {
	return awaitFailures(ctx, t.pollFailed(), func() ([]string, error) {
		counts, err := t.keda.FailureEvents(ctx, t.object)
		return t.newFailures(counts), err
	})
}

// awaitFailures gives the Event of a poll that has failed time to come.
func awaitFailures(ctx context.Context, pollFailed bool, read func() ([]string, error)) (failures []string, err error) {
	start := time.Now()
	err = poll(ctx, func(context.Context) (done bool, err error) {
		failures, err = read()
		return !pollFailed || len(failures) > 0 || time.Since(start) > eventTimeout, err
	})
	return failures, err
}

// forcePoll edits the ScaledJob, as KEDA polls at once after any edit.
func (t *triggerReader) forcePoll(ctx context.Context) error {
	if err := install.Pause(ctx, readingPause); err != nil {
		return err
	}
	if err := t.namespace.ForgetPolls(ctx, t.client); err != nil {
		return err
	}
	seconds := int(readScalable(t.object).PollingInterval()/time.Second) + t.readings + 1
	return t.client.Patch(ctx, t.subject, fmt.Sprintf(`{"spec": {"pollingInterval": %d}}`, seconds))
}
