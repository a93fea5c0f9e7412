package steps

import (
	"context"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// maxRounds is how often a load step looks for a count at rest before it gives up.
const maxRounds = 40

// LoadTest takes one scenario through load steps. The caller sets the stand-ins' load before each.
type LoadTest struct {
	*run
	// object is the subject as it was first stored, and scalable is its typed view.
	object   *kube.Object
	scalable keda.Scalable
	// counted holds the pods that its kubernetes-workload triggers count.
	counted []*barePods
	// stopPlaying ends the playing of the target and of pods.
	stopPlaying context.CancelFunc
	// stopFollowing ends each watch on the replicas.
	stopFollowing []func()
	lastLoad      standin.Load
	// idle is the count at load 0, once that has been seen.
	idle *int
	// wasEdited is set once it is known what an edit does to a ScaledJob's Jobs.
	wasEdited bool
	// ended is set once no further step can tell anything. The trace then says why.
	ended bool
}

// StartLoad takes the steps of a scenario whose timers are short. The caller must call Stop.
func (c *Cluster) StartLoad(ctx context.Context, n *Namespace) *LoadTest {
	l := &LoadTest{run: c.newRun(n, trace.New(n.scenario.Name, n.missing)), lastLoad: "0"}
	l.mode = Create
	ctx, l.stopPlaying = context.WithCancel(ctx)
	l.endOn(l.takeSteps(ctx))
	l.do(ctx, "playing the workload", func(stepCtx context.Context) error {
		object, err := l.storedSubject(stepCtx)
		if err != nil {
			return err
		}
		if object == nil {
			return limitError("its copy with short timers was not stored")
		}
		l.object = object
		l.scalable = readScalable(object)
		l.stopTrackingFields(stepCtx)
		// Pods and the target are played until Stop, so they must outlive this step's context.
		if slices.Contains(l.scalable.TriggerTypes(), keda.KubernetesWorkload) {
			l.playKubelet(ctx)
		}
		if l.scalable.Kind == keda.ScaledJob {
			return nil
		}
		return l.playTargetOfHPA(ctx)
	})
	return l
}

func (l *LoadTest) playTargetOfHPA(ctx context.Context) error {
	hpa, _, err := l.hpasOf(ctx, l.object)
	if err != nil {
		return err
	}
	if hpa == nil {
		return limitError("its copy with short timers got no HPA")
	}
	// The HPA names the target's kind as KEDA resolved it.
	target := targetOf(hpa)
	needsPods := readHPA(hpa).podMetric() != ""
	if needsPods {
		if err := l.playPods(ctx, target); err != nil {
			return err
		}
	}
	l.target, err = l.playWorkload(ctx, target, needsPods)
	return err
}

// Trace returns what has been seen so far.
func (l *LoadTest) Trace() *trace.Trace { return l.trace }

// Step records the count at which the subject comes to rest under a load.
func (l *LoadTest) Step(ctx context.Context, load standin.Load) {
	hasServer := slices.ContainsFunc(l.scalable.TriggerTypes(), keda.NeedsServer)
	if load != standin.Down || hasServer {
		l.measure(ctx, trace.Load{Load: string(load)})
	}
}

// Return records whether a ScaledObject comes back down once the load is 0 again.
func (l *LoadTest) Return(ctx context.Context) {
	if l.target != nil && l.lastLoad != "0" {
		l.measure(ctx, trace.Load{Load: "0", Return: true})
	}
}

// StepFromIdle records the count of a step that only this object takes. It starts from the count at
// load 0, so that the HPA's tolerance cannot make it depend on what came before. opened, if set, is
// the subject with cron windows open.
func (l *LoadTest) StepFromIdle(ctx context.Context, step trace.LoadAt, opened *scenarios.Object) {
	l.do(ctx, "preparing load "+step.Load, func(ctx context.Context) error {
		if opened != nil {
			if err := l.apply(ctx, scenarios.Step{Apply: opened}); err != nil {
				return err
			}
		}
		if l.target == nil || l.idle == nil {
			return nil
		}
		// Readings of the step before would scale the target up again at once.
		if err := l.setReadings(ctx, trace.LoadAt{}); err != nil {
			return err
		}
		return l.target.reset(ctx, *l.idle)
	})
	// No Job of an earlier step may count.
	l.lastLoad = standin.Load(step.Load)
	l.measure(ctx, trace.Load{Trigger: step.Trigger, Load: step.Load})
	if l.target == nil && !l.wasEdited {
		l.do(ctx, "editing the ScaledJob", l.editBesideJobs)
	}
}

// Stop ends the playing of the target, and records any panic.
func (l *LoadTest) Stop(ctx context.Context) {
	l.stopPlaying()
	for _, stop := range l.stopFollowing {
		stop()
	}
	l.notePanic(ctx)
}

// do runs a piece of work unless an earlier one has failed.
func (l *LoadTest) do(ctx context.Context, name string, work func(context.Context) error) {
	if !l.ended {
		l.endOn(l.within(ctx, name, work))
	}
}

func (l *LoadTest) endOn(err error) {
	if err != nil {
		l.ended = true
		l.noteStop(err)
	}
}

// measure takes one load step, and records it whether or not it gives a count.
func (l *LoadTest) measure(ctx context.Context, seen trace.Load) {
	l.do(ctx, "load "+seen.Load, func(ctx context.Context) error {
		l.ignoreFailedWritesSoFar()
		err := l.count(ctx, &seen)
		seen.FailedWrite = l.failedWrite(ctx)
		l.lastLoad = standin.Load(seen.Load)
		if seen.At() == (trace.LoadAt{Load: "0"}) && seen.AtRest {
			l.idle = new(seen.Last())
		}
		l.trace.Add(trace.Event{Load: &seen})
		return err
	})
}

func (l *LoadTest) count(ctx context.Context, seen *trace.Load) error {
	load := standin.Load(seen.Load)
	seen.Limit = limitAt(seen.At(), l.scalable)
	if seen.Limit != "" {
		return nil
	}
	if err := l.playCountedPods(ctx, loadOfType(seen.At(), keda.KubernetesWorkload, l.scalable)); err != nil {
		return err
	}
	seen.CountedPods = len(l.counted) > 0
	if l.target == nil {
		return l.countJobs(ctx, load, seen)
	}
	seen.Pods = l.target.hasPods()
	if err := l.setReadings(ctx, seen.At()); err != nil {
		return err
	}
	if load == standin.Down {
		return l.countReplicasWhileDown(ctx, seen)
	}
	return l.countReplicas(ctx, load, seen)
}

// setReadings gives the target's pods, if it has any, the load of a step.
func (l *LoadTest) setReadings(ctx context.Context, step trace.LoadAt) error {
	if !l.target.hasPods() {
		return nil
	}
	readings := scenarios.Readings{CPU: loadOfType(step, keda.CPU, l.scalable), Memory: loadOfType(step, keda.Memory, l.scalable)}
	return l.kubelet.setReadings(ctx, readings, 0)
}

// loadOfType is what an object's triggers of one type read in a step.
func loadOfType(step trace.LoadAt, triggerType string, object keda.Scalable) int {
	if step.Trigger > 0 && object.Spec.Triggers[step.Trigger-1].Type != triggerType {
		return 0
	}
	return standin.Load(step.Load).Number()
}

// failedReads returns how often KEDA has logged each failure of the subject's triggers.
func (r *run) failedReads() map[string]int { return r.keda.Logs.FailedReads(r.subject) }
