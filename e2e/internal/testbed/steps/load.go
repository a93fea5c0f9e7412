package steps

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	// restlessTries ends a load step in which the count, or the triggers, never settle.
	restlessTries = 40
	// failingTries ends one in which the triggers, or the HPA, keep failing.
	failingTries = 5
)

// LoadTest takes one scenario through load steps. The caller sets the stand-ins' load before each.
type LoadTest struct {
	*run
	object   *kube.Object
	scalable scalable
	// counted holds the pods that a kubernetes-workload trigger counts, and countedBy its selector.
	counted   *pods
	countedBy string
	// last is the load before, and ended is set once no further step can tell anything.
	last  standin.Load
	ended bool
}

// StartLoad takes the steps of a scenario whose timers are short. Stop it in any case.
func (c *Cluster) StartLoad(ctx context.Context, n *Namespace) *LoadTest {
	l := &LoadTest{run: c.newRun(n, trace.New(n.scenario.Name, n.missing)), last: "0"}
	l.mode = Create
	l.endOn(l.takeSteps(ctx))
	l.do(ctx, "playing the workload", func(stepCtx context.Context) (err error) {
		l.object, err = l.storedSubject(stepCtx)
		if l.object == nil {
			return errors.Join(err, errors.New("the copy was not stored"))
		}
		l.scalable = readScalable(l.object)
		l.stopTrackingFields(stepCtx)
		if l.object.GetKind() == "ScaledObject" {
			return l.playTargetOfHPA(ctx)
		}
		return err
	})
	return l
}

func (l *LoadTest) playTargetOfHPA(ctx context.Context) error {
	hpa, _, err := l.hpasOf(ctx, l.object)
	if hpa == nil {
		return cmp.Or(err, errors.New("the copy has no HPA"))
	}
	// The HPA has the kind as KEDA resolved it.
	l.target, err = l.playWorkload(ctx, targetOf(hpa), hpaSpecOf(hpa).podMetric() != "")
	return err
}

// Trace is what has been seen so far.
func (l *LoadTest) Trace() *trace.Trace { return l.trace }

// Stop ends the playing of pods, and records any panic.
func (l *LoadTest) Stop(ctx context.Context) {
	if l.target != nil {
		l.target.stop()
	}
	l.notePanic(ctx)
}

func (l *LoadTest) do(ctx context.Context, name string, work func(context.Context) error) {
	if !l.ended {
		l.endOn(l.within(ctx, name, work))
	}
}

func (l *LoadTest) endOn(err error) {
	l.ended = l.ended || err != nil
	l.noteStop(err)
}

func (l *LoadTest) hasServer() bool {
	return slices.ContainsFunc(l.scalable.triggerTypes(), keda.NeedsServer)
}

// Step records the count at which the subject comes to rest under a load.
func (l *LoadTest) Step(ctx context.Context, load standin.Load) {
	if load != standin.Down || l.hasServer() {
		l.measure(ctx, trace.Load{Load: string(load)})
	}
}

// Return sees whether a ScaledObject comes back down, once the load is 0 again.
func (l *LoadTest) Return(ctx context.Context) {
	if l.target != nil && l.last != "0" {
		l.measure(ctx, trace.Load{Load: "0", Return: true})
	}
}

// OpenCron applies the subject again, with its cron windows open, while the load is 0.
func (l *LoadTest) OpenCron(ctx context.Context, opened *scenarios.Object) {
	l.do(ctx, "opening the cron windows", func(ctx context.Context) error { return l.apply(ctx, scenarios.Step{Apply: opened}) })
	l.measure(ctx, trace.Load{Load: string(standin.CronOpen)})
}

func (l *LoadTest) measure(ctx context.Context, seen trace.Load) {
	load := standin.Load(seen.Load)
	l.do(ctx, "load "+seen.Load, func(ctx context.Context) error {
		err := l.playCountedPods(ctx, load.Number())
		seen.CountedPods = l.counted != nil
		if err == nil && l.target == nil {
			err = l.countJobs(ctx, load, &seen)
		} else if err == nil {
			err = l.countReplicas(ctx, load, &seen)
		}
		l.last = load
		l.trace.Add(trace.Event{Load: &seen})
		return err
	})
}

func note(seen *trace.Load, count int) {
	if len(seen.Replicas) == 0 || seen.Replicas[len(seen.Replicas)-1] != count {
		seen.Replicas = append(seen.Replicas, count)
	}
}

func flaps(counts []int) bool {
	var samples []trace.Sample
	for _, count := range counts {
		samples = append(samples, trace.Sample{Value: strconv.Itoa(count)})
	}
	return judge.Flaps(samples)
}

func (l *LoadTest) countReplicas(ctx context.Context, load standin.Load, seen *trace.Load) error {
	seen.Pods = l.target.pods != nil
	failedBefore := l.failedReads()
	defer func() { seen.FailedReads = l.failedReads() - failedBefore }()
	if err := l.target.setReadings(ctx, scenarios.Readings{CPU: load.Number(), Memory: load.Number()}); err != nil {
		return err
	}
	polls, passes := 0, passesIfMet
	if l.scalable.pollsScale() {
		polls = pollsIfMet
	}
	// Which of the two count toward a fallback's threshold depends on the release.
	if fallback := l.scalable.Spec.Fallback; fallback != nil && load == standin.Down {
		polls, passes = polls+fallback.FailureThreshold, passes+fallback.FailureThreshold
	}
	failing := 0
	for try := 0; try < restlessTries && failing < failingTries && !flaps(seen.Replicas); try++ {
		failures := l.failedReads()
		if err := l.awaitPolls(ctx, l.object, polls); err != nil {
			return err
		}
		stayed, err := l.staysFor(ctx, passes, seen)
		if err != nil {
			return err
		}
		if stayed && l.scalable.Spec.Fallback != nil && load == standin.Down && seen.Replicas[len(seen.Replicas)-1] > 0 {
			stayed, err = l.fallbackIsWhole(ctx, seen)
			if err != nil {
				return err
			}
		}
		// From here on the threshold has passed, but polls and the HPA may disagree about a fallback.
		// At load 0 the HPA stops at one replica, and a poll takes the last step.
		if !stayed {
			polls, passes = 0, passesIfMet
			if l.scalable.Spec.Fallback != nil && load == standin.Down || load == "0" && l.scalable.canScaleToZero() && seen.Replicas[len(seen.Replicas)-1] > 0 {
				polls = pollsIfMet
			}
			continue
		}
		computed, err := l.hpaHasComputed(ctx, seen)
		seen.AtRest = err == nil && (load == standin.Down || computed && l.failedReads() == failures)
		if seen.AtRest || err != nil {
			return err
		}
		failing++
		if l.scalable.pollsScale() {
			polls = pollsIfMet
		}
	}
	return nil
}

// fallbackIsWhole waits for the HPA once more if the object has several metrics, since the last of
// them may only just have passed the threshold.
func (l *LoadTest) fallbackIsWhole(ctx context.Context, seen *trace.Load) (bool, error) {
	subject, err := l.storedSubject(ctx)
	if subject == nil {
		return false, err
	}
	typed := readScalable(subject)
	// Not every scaler fails when its server is down.
	if typed.fallsBackInPart(false) {
		return false, nil
	}
	if len(typed.Status.Health) < 2 {
		return true, nil
	}
	return l.staysFor(ctx, passesIfMet, seen)
}

// staysFor reports whether the target's count stays for so many passes of the HPA controller, and
// has not changed since the last such wait.
func (l *LoadTest) staysFor(ctx context.Context, passes int, seen *trace.Load) (stayed bool, err error) {
	if err := l.keda.Logs.Read(ctx); err != nil {
		return false, err
	}
	first := l.keda.Logs.Notes(l.namespace.Name).HPAPasses
	counts, err := l.target.takeCounts()
	for _, count := range counts {
		note(seen, count)
	}
	if err != nil {
		return false, err
	}
	// A fallback that polls and the HPA disagree on changes the count between two such waits.
	changedMeanwhile := len(counts) > 1 && seen.Load == string(standin.Down)
	err = l.keda.Logs.Await(ctx, func() bool {
		return l.target.hasChanged() || l.keda.Logs.Notes(l.namespace.Name).HPAPasses-first >= passes
	})
	if err != nil {
		return false, err
	}
	// The watch may be behind.
	now, err := l.client.Replicas(ctx, l.target.ref)
	return !changedMeanwhile && !l.target.hasChanged() && now == counts[len(counts)-1], err
}

// hpaHasComputed reports whether the HPA had its metrics, or had no need of them at zero.
func (l *LoadTest) hpaHasComputed(ctx context.Context, seen *trace.Load) (bool, error) {
	hpa, _, err := l.hpasOf(ctx, l.object)
	if hpa == nil {
		return false, err
	}
	var typed struct {
		Status struct {
			CurrentMetrics []struct {
				Resource struct {
					Name string `json:"name"`
				} `json:"resource"`
				ContainerResource struct {
					Name string `json:"name"`
				} `json:"containerResource"`
			} `json:"currentMetrics"`
		} `json:"status"`
	}
	_ = kube.Into(hpa, &typed) // The API server has checked the types.
	for _, metric := range typed.Status.CurrentMetrics {
		if name := metric.Resource.Name + metric.ContainerResource.Name; name != "" {
			seen.Resources = append(seen.Resources, name)
		}
	}
	active := kube.ConditionOf(hpa, "ScalingActive")
	atZero := seen.Replicas[len(seen.Replicas)-1] == 0
	return atZero || active.Status == "True" && hpaSpecOf(hpa).holdsBack(hpa) == "", nil
}

func (l *LoadTest) failedReads() (total int) {
	for _, count := range l.keda.Logs.FailedReads(l.subject) {
		total += count
	}
	return total
}

// countJobs counts the Jobs that a load brings. None ever ends, so those of a higher load must go first.
func (l *LoadTest) countJobs(ctx context.Context, load standin.Load, seen *trace.Load) error {
	if err := l.awaitPolls(ctx, l.object, pollsIfMet); err != nil {
		return err
	}
	if load.Number() <= l.last.Number() {
		if err := errors.Join(l.client.DeleteAll(ctx, l.jobs()), l.awaitPolls(ctx, l.object, pollsIfMet)); err != nil {
			return err
		}
	}
	for before, try := -1, 0; try < restlessTries; try++ {
		stored, err := l.runningJobs(ctx)
		if err != nil {
			return err
		}
		note(seen, len(stored))
		if len(stored) == before {
			return l.checkJobReads(ctx, load, seen)
		}
		before = len(stored)
		if err := l.awaitPolls(ctx, l.object, 1); err != nil {
			return err
		}
	}
	return nil
}

// checkJobReads takes a count only from a poll whose triggers answered, unless their servers are down.
func (l *LoadTest) checkJobReads(ctx context.Context, load standin.Load, seen *trace.Load) error {
	if load == standin.Down {
		seen.AtRest = true
		return nil
	}
	before, err := l.keda.FailureEvents(ctx, l.object)
	// With no failure so far, there is none to tell apart.
	if err != nil || len(before) == 0 && !l.keda.Conditions.Reached(l.object.GetUID()).PollFailed {
		seen.AtRest = err == nil
		return err
	}
	if err := l.awaitPolls(ctx, l.object, 1); err != nil {
		return err
	}
	reader := &triggerReader{run: l.run, object: l.object, counted: before}
	failures, err := reader.failureEvents(ctx)
	seen.AtRest = err == nil && len(before) > 0 && len(failures) == 0
	return err
}
