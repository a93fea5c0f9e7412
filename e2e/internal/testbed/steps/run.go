package steps

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/internal/keda"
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

// errEnded ends a scenario for a reason that is already in its trace, such as a refusal.
var errEnded = errors.New("ended")

// run is one scenario under way.
type run struct {
	*Cluster
	namespace *Namespace
	trace     *trace.Trace
	mode      Mode
	subject   kube.Ref
	// notesAtStart is what the logs had said about the namespace when the run began.
	notesAtStart kedalog.Notes

	// present is what the steps have stored and not deleted.
	present []kube.Ref
	// followed holds each ScaledObject and ScaledJob that a step has touched.
	followed map[kube.Ref]*followedObject
	// reconcilesBefore counts the subject's reconciles before any object was last changed.
	reconcilesBefore int
	// failedWritesBefore counts the failures to create a Job or to scale a target before the last change.
	failedWritesBefore int
	// subjectApplies counts the steps that stored the subject.
	subjectApplies int
	// webhooksBehind is set while the webhook may not have seen what the steps did.
	webhooksBehind bool
	// metrics is what the scenario's servers answer, and served holds its triggers that have a stand-in.
	metrics metrics
	served  []servedTrigger
	// wasSound is set if the subject had no failure when its servers went down, and nothing has changed since.
	wasSound bool
	// target is set while its controller is played, and history while its replicas are followed.
	target  *workload
	history *history
	// kubelet is set while pods are played.
	kubelet *kubelet
	// tokenSecret is the value of the placeholder for a ServiceAccount's Secret, once that is known.
	tokenSecret string
	// identities holds the objects that the last expect step on them saw.
	identities map[scenarios.Reference][]types.UID
}

// followedObject is how far the operator has come with one ScaledObject or ScaledJob.
type followedObject struct {
	// reconcilesBefore counts its reconciles before it was last changed.
	reconcilesBefore int
	// due is set if the operator must reconcile it again, because its spec or the operator is new.
	due bool
	// failures are the lasting ones, if any, that it had after the last step.
	failures *trace.Failures
}

func (c *Cluster) newRun(n *Namespace, t *trace.Trace) *run {
	return &run{
		Cluster:      c,
		namespace:    n,
		trace:        t,
		subject:      n.subject(),
		notesAtStart: c.keda.Logs.Notes(n.Name),
		followed:     map[kube.Ref]*followedObject{},
		metrics:      metrics{everyTrigger: "1"},
		identities:   map[scenarios.Reference][]types.UID{},
	}
}

// Run does what the mode says with a namespace's scenario, and returns what was seen.
func (c *Cluster) Run(ctx context.Context, n *Namespace, mode Mode) *trace.Trace {
	r := c.newRun(n, trace.New(n.scenario.Name, n.missing))
	r.mode = mode
	// The goroutines that play and follow the target end with the scenario.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var err error
	if mode == Observe {
		// All that the new KEDA has logged about the stored objects counts.
		r.notesAtStart.Panics = 0
	} else {
		err = r.takeSteps(ctx)
	}
	if err == nil {
		r.trace.Add(trace.Event{Step: &trace.Step{Action: trace.Observe}})
		err = r.within(ctx, "observing the result", r.observe)
		// A loop that was proven before the time-out still needs the HPA to say what is rewritten.
		if errors.Is(err, errTimeout) {
			_ = r.within(ctx, "reading the result", r.noteState)
		}
	}
	r.noteStop(err)
	r.notePanic(ctx)
	r.noteLog()
	r.noteRequests()
	r.noteLookUps()
	return r.trace
}

// noteStop records an error that ends the scenario, unless the trace has its cause already.
func (r *run) noteStop(err error) {
	if err == nil || errors.Is(err, errEnded) {
		return
	}
	stop := &trace.Stop{Words: err.Error(), TimedOut: errors.Is(err, errTimeout), Reconciling: r.isReconciling()}
	if limit, isLimit := errors.AsType[limitError](err); isLimit {
		stop = &trace.Stop{Words: limit.Error(), IsLimit: true}
	}
	r.trace.Add(trace.Event{Stop: stop})
}

func (r *run) ignoreFailedWritesSoFar() {
	r.failedWritesBefore = r.keda.Logs.Notes(r.namespace.Name).FailedWrites
}

// failedWrite returns the last attempt to create one of the subject's Jobs or to scale its target,
// if that has failed since the object or the load last changed.
func (r *run) failedWrite(ctx context.Context) *trace.FailedWrite {
	_ = r.keda.Logs.Read(ctx) // It fails only if the cluster does, which the testbed reports.
	notes := r.keda.Logs.Notes(r.namespace.Name)
	if notes.FailedWrites == r.failedWritesBefore || notes.FailedWrite == nil || notes.FailedWrite.OfJob != (r.subject.Kind == keda.ScaledJob) {
		return nil
	}
	return notes.FailedWrite
}

func (r *run) notePanic(ctx context.Context) {
	_ = r.keda.Logs.Read(ctx) // It fails only if the cluster does, which the testbed reports.
	if notes := r.keda.Logs.Notes(r.namespace.Name); notes.Panics > r.notesAtStart.Panics {
		r.trace.Add(trace.Event{Crash: &trace.Crash{Component: string(notes.Panic.Component), Words: notes.Panic.Words}})
	}
}

func (r *run) noteLog() {
	notes := r.keda.Logs.Notes(r.namespace.Name)
	log := &trace.Log{Errors: notes.Errors}
	if notes.FailedOpen > r.notesAtStart.FailedOpen {
		log.FailedOpen = notes.Webhook
	}
	r.trace.Add(trace.Event{Log: log})
}

// ref places an object in the scenario's namespace. Only an HPA may leave out its API version.
func (r *run) ref(reference scenarios.Reference) kube.Ref {
	ref := kube.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind, Namespace: r.namespace.Name, Name: reference.Name}
	if ref.APIVersion == "" {
		ref.APIVersion = r.hpaAPI
	}
	return ref
}
