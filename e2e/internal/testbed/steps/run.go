package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Mode is what is done with a scenario.
type Mode string

const (
	// Create takes the steps in a namespace that nothing has used.
	Create Mode = "create"
	// Observe takes none, and only looks at what an earlier Create left, as after an upgrade.
	Observe Mode = "observe"
	// Reapply takes the steps again, with a harmless edit to the subject.
	Reapply Mode = "reapply"
)

var (
	// errEnded ends a scenario for a reason that its trace has already, such as a refusal.
	errEnded   = errors.New("ended")
	errTimeout = errors.New("no decisive evidence in time")
)

// run is one scenario under way.
type run struct {
	*Cluster
	namespace *Namespace
	trace     *trace.Trace
	mode      Mode
	subject   kube.Ref
	// before is what the logs had said about the namespace when the run began.
	before kedalog.Notes

	// present is what the steps have stored and not deleted.
	present []kube.Ref
	// followed holds each ScaledObject and ScaledJob that a step has touched.
	followed map[kube.Ref]*progress
	// lastMark is the number of the subject's last reconcile before any object was last changed.
	lastMark int
	// subjectApplies counts the steps that stored the subject.
	subjectApplies int
	// webhooksBehind is set while the webhook may not have seen what the steps did.
	webhooksBehind bool
	// metrics is what the scenario's servers answer, and served holds its triggers that have a stand-in.
	metrics metrics
	served  []served
	// target is set while its controller is played, and history while its replicas are followed.
	target  *workload
	history *history
	// identities holds the objects that the last expect step on them saw.
	identities map[scenarios.Reference][]types.UID
}

// progress is how far the operator has come with one object.
type progress struct {
	// mark is the number of its last reconcile before it was last changed.
	mark int
	// due is set if the operator must reconcile it again, as its spec or the operator is new.
	due bool
	// failures are the lasting ones, if any, that it had after the last step.
	failures *trace.Failures
}

func (c *Cluster) newRun(n *Namespace, t *trace.Trace) *run {
	r := &run{Cluster: c, namespace: n, trace: t, before: c.keda.Logs.Notes(n.Name), followed: map[kube.Ref]*progress{}}
	r.metrics, r.identities = metrics{everyTrigger: "1"}, map[scenarios.Reference][]types.UID{}
	subject, _ := n.scenario.SubjectReference()
	r.subject = r.ref(subject)
	return r
}

// Run does what the mode says with a namespace's scenario, and returns what was seen.
func (c *Cluster) Run(ctx context.Context, n *Namespace, mode Mode) *trace.Trace {
	r := c.newRun(n, trace.New(n.scenario.Name, n.missing))
	r.mode = mode
	// What plays and follows the target ends with the scenario.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var err error
	if mode == Observe {
		// All that the new KEDA has logged about the stored objects counts.
		r.before.Panics = 0
	} else {
		err = r.takeSteps(ctx)
	}
	if err == nil {
		r.trace.Add(trace.Event{Step: &trace.Step{Action: trace.Observe}})
		err = r.within(ctx, "observing the result", r.observe)
	}
	r.noteStop(err)
	r.notePanic(ctx)
	r.noteLog()
	r.noteRequests()
	r.noteLookUps()
	return r.trace
}

func (r *run) noteStop(err error) {
	if err != nil && !errors.Is(err, errEnded) {
		r.trace.Add(trace.Event{Stop: &trace.Stop{Words: err.Error(), TimedOut: errors.Is(err, errTimeout), Reconciling: r.isReconciling()}})
	}
}

func (r *run) notePanic(ctx context.Context) {
	_ = r.keda.Logs.Read(ctx) // It fails only if the cluster does, which the testbed reports.
	if notes := r.keda.Logs.Notes(r.namespace.Name); notes.Panics > r.before.Panics {
		r.trace.Add(trace.Event{Crash: &trace.Crash{Component: string(notes.Panic.Component), Words: notes.Panic.Words}})
	}
}

func (r *run) noteLog() {
	notes := r.keda.Logs.Notes(r.namespace.Name)
	log := &trace.Log{Errors: notes.Errors}
	if notes.FailedOpen > r.before.FailedOpen {
		log.FailedOpen = notes.Webhook
	}
	r.trace.Add(trace.Event{Log: log})
}

func (r *run) ref(reference scenarios.Reference) kube.Ref {
	ref := kube.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind, Namespace: r.namespace.Name, Name: reference.Name}
	if ref.APIVersion == "" {
		ref.APIVersion = r.hpaAPI
	}
	return ref
}

// within gives one piece of work its own time-out, and its name to any error.
func (r *run) within(ctx context.Context, name string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	r.stepsUnderWay.Add(1)
	defer r.stepsUnderWay.Add(-1)
	go func() {
		for start := time.Now(); !r.hasTimedOut(start); {
			if install.Pause(ctx, time.Second) != nil {
				return
			}
		}
		cancel(errTimeout)
	}()
	err := work(ctx)
	// One that gave up must not make the others wait anew.
	if ctx.Err() == nil {
		r.noteProgress()
	}
	if err == nil || errors.Is(err, errEnded) {
		return err
	}
	if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
		err = cause
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (c *Cluster) noteProgress() { c.lastProgress.Store(new(time.Now())) }

func (c *Cluster) hasTimedOut(start time.Time) bool {
	if progress := c.lastProgress.Load(); progress != nil && progress.After(start) {
		start = *progress
	}
	// Steps that begin together share their barriers, and so all end late.
	return time.Since(start) >= cmp.Or(c.StepTimeout, stepTimeout)+time.Duration(c.stepsUnderWay.Load()-1)*timeoutPerOtherStep
}

// poll looks until done holds or fails.
func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextCancel(ctx, lookPause, true, done)
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
