package steps

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/samber/lo"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// defaultTarget names the Deployment that a scenario gets without asking for it.
const defaultTarget = "app"

// takeSteps takes the scenario's steps in order, until one fails or is refused.
func (r *run) takeSteps(ctx context.Context) error {
	scenario := r.namespace.scenario
	if r.standIns == nil && (scenario.UsesStandIns() || scenario.HasPods()) {
		r.trace.Add(trace.Event{Played: &trace.Played{Unavailable: true}})
		return errEnded
	}
	if err := r.within(ctx, "setting up", r.setUp); err != nil {
		return err
	}
	if scenario.HasPods() {
		r.trace.Add(trace.Event{Played: &trace.Played{Pods: true, OfJobs: r.scalesJobs()}})
		if err := r.playPods(ctx, r.scaled()); err != nil {
			return err
		}
	}
	watchCtx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	watched := &watchedSteps{values: map[int]*watchedValue{}}
	defer r.noteHistory()
	defer r.noteStays(watched)
	for i, step := range scenario.Steps {
		if err := r.followTarget(ctx, i+1); err != nil {
			return err
		}
		if isWatched(step) && watched.values[i] == nil {
			r.watch(watchCtx, watched, i)
		}
		described := r.describe(step)
		described.Number = i + 1
		r.trace.Add(trace.Event{Step: &described})
		err := r.within(ctx, fmt.Sprint("step ", i+1), func(ctx context.Context) error { return r.take(ctx, i, watched) })
		if err != nil {
			return err
		}
	}
	// What must stay has to outlast the effects of the last step.
	if last := scenario.Steps[len(scenario.Steps)-1]; slices.ContainsFunc(scenario.Steps, mustStay) && !waitsForScaling(last) {
		return r.within(ctx, "after the last step", r.awaitEffect)
	}
	return nil
}

func (r *run) describe(step scenarios.Step) trace.Step {
	on := func(action trace.Action, reference scenarios.Reference) trace.Step {
		return trace.Step{Action: action, Object: r.ref(reference).String(), Subject: r.ref(reference) == r.subject}
	}
	switch {
	case step.Apply != nil:
		return on(trace.Apply, step.Apply.Reference)
	case step.Delete != nil:
		return on(trace.Delete, *step.Delete)
	case step.Restart != "":
		return trace.Step{Action: trace.Restart, Object: step.Restart}
	case step.Scale != nil:
		return trace.Step{Action: trace.Scale}
	case step.Metric != "":
		return trace.Step{Action: trace.Metric, Object: step.Metric}
	case step.Readings != nil:
		return trace.Step{Action: trace.Readings}
	case step.Pods != "":
		return trace.Step{Action: trace.Pods, Object: string(step.Pods)}
	case len(step.NamespaceLabels) > 0:
		return trace.Step{Action: trace.NamespaceLabels}
	case step.Expect.Kind == "":
		return trace.Step{Action: trace.Expect}
	}
	return on(trace.Expect, referenceOf(step.Expect))
}

// take performs a step, and returns once KEDA has dealt with it.
func (r *run) take(ctx context.Context, index int, watched *watchedSteps) error {
	all := r.namespace.scenario.Steps
	switch step := all[index]; {
	case step.Apply != nil:
		if err := r.serve(ctx, all[:index+1]); err != nil {
			return err
		}
		if err := r.noteTokenSecret(ctx, all[:index]); err != nil {
			return err
		}
		if step.OlderSchema {
			return r.underOlderSchema(ctx, step.Apply.Kind, func() error { return r.apply(ctx, step) })
		}
		return r.apply(ctx, step)
	case len(step.NamespaceLabels) > 0:
		return r.labelNamespace(ctx, step.NamespaceLabels)
	case step.Delete != nil:
		return r.delete(ctx, *step.Delete)
	case step.Restart != "":
		return r.restart(ctx)
	case step.Scale != nil:
		return r.scale(ctx, *step.Scale)
	case step.Expect == nil:
		err := r.changeLoad(ctx, step)
		// An expect step that follows waits for the same effect, and longer.
		isAwaitedNext := index+1 < len(all) && isWatched(all[index+1])
		if err != nil || isAwaitedNext {
			return err
		}
		return r.awaitEffect(ctx)
	case step.Expect.Kind == "":
		return r.expectText(ctx, step.Expect)
	case isWatched(step):
		return r.expectAtRest(ctx, watched, index)
	default:
		return r.expectReconciled(ctx, step.Expect)
	}
}

func (r *run) changeLoad(ctx context.Context, step scenarios.Step) error {
	switch {
	case step.Readings != nil:
		// The pods that the earlier steps ask for must be there, or the load would be spread over fewer.
		if err := r.awaitPods(ctx); err != nil {
			return err
		}
		return r.kubelet.setReadings(ctx, *step.Readings, step.Pod)
	case step.Pods != "":
		if err := r.awaitPods(ctx); err != nil {
			return err
		}
		return r.kubelet.act(ctx, step.Pods, step.Pod)
	case step.Times > 0:
		return r.failAndRecover(ctx, step)
	}
	if subject := r.followed[r.subject]; !r.metrics.fail() {
		r.wasSound = subject != nil && subject.failures == nil
	}
	return r.setMetrics(ctx, r.metrics.with(step))
}

// labelNamespace returns once the labels are in force. Admission reads them from a cache of the API
// server's own, which is no slower than the webhook's.
func (r *run) labelNamespace(ctx context.Context, labels map[string]string) error {
	text, _ := json.Marshal(labels) // Strings always marshal.
	ref := kube.Ref{APIVersion: "v1", Kind: "Namespace", Name: r.namespace.Name}
	if err := r.client.Patch(ctx, ref, fmt.Sprintf(`{"metadata": {"labels": %s}}`, text)); err != nil {
		return err
	}
	return r.keda.AwaitWebhooks(ctx)
}

func (r *run) setUp(ctx context.Context) error {
	objects := []*kube.Object{kube.NewNamespace(r.namespace.Name, cluster.ScenarioLabel)}
	if needsDefaultTarget(r.namespace.scenario) {
		target := kube.NewDeployment(r.namespace.Name, defaultTarget)
		objects = append(objects, target)
		r.namespace.sent[kube.RefOf(target)] = ""
	}
	for _, object := range objects {
		_, err := r.client.Create(ctx, object, metav1.CreateOptions{})
		isFromEarlierRun := r.mode != Create && apierrors.IsAlreadyExists(err)
		if err != nil && !isFromEarlierRun {
			return err
		}
		r.present = append(r.present, kube.RefOf(object))
	}
	r.webhooksBehind = true
	for _, step := range r.namespace.scenario.Steps {
		if step.Expect != nil && step.Expect.Log != "" {
			r.keda.Logs.Seek(r.namespace.Name, step.Expect.Log)
		}
	}
	return r.setMetrics(ctx, r.metrics)
}

// needsDefaultTarget is false if a step applies it, or if no step could tell that it is absent.
func needsDefaultTarget(scenario *scenarios.Scenario) bool {
	applies := func(step scenarios.Step) bool {
		return step.Apply != nil && step.Apply.Kind == "Deployment" && step.Apply.Name == defaultTarget
	}
	mayUse := func(step scenarios.Step) bool {
		return step.Apply == nil || bytes.Contains(step.Apply.JSON, []byte(`:"`+defaultTarget+`"`))
	}
	return !slices.ContainsFunc(scenario.Steps, applies) && slices.ContainsFunc(scenario.Steps, mayUse)
}

// beforeChange waits for a good moment to change an object, and notes what KEDA has done until then.
// The webhook must have caught up, as it judges an object by what its caches hold.
func (r *run) beforeChange(ctx context.Context, ref kube.Ref) error {
	if keda.IsScalable(ref.Kind) && r.webhooksBehind {
		if err := r.keda.AwaitWebhooks(ctx); err != nil {
			return err
		}
	}
	if object := r.followed[ref]; object != nil && object.failures != nil {
		if err := r.operator().awaitGapInRetries(ctx, ref, object.reconcilesBefore, r.namespace.scenario.RunsAlone()); err != nil {
			return err
		}
	}
	r.webhooksBehind = true
	r.wasSound = false
	r.ignoreFailedWritesSoFar()
	r.reconcilesBefore = r.keda.Logs.Reconciles(r.subject).Started
	if keda.IsScalable(ref.Kind) {
		r.followed[ref] = cmp.Or(r.followed[ref], new(followedObject))
		r.followed[ref].reconcilesBefore = r.keda.Logs.Reconciles(ref).Started
	}
	return nil
}

// afterChange waits for the operator's reaction, of which there is none before the first ScaledObject.
func (r *run) afterChange(ctx context.Context) error {
	for _, ref := range r.present {
		object := r.followed[ref]
		if object == nil {
			continue
		}
		if err := r.keda.Logs.Await(ctx, func() bool { return !object.due || r.keda.Logs.Reconciles(ref).Started > object.reconcilesBefore }); err != nil {
			return err
		}
		// On a slow machine no step ends until the operator has been through all that began together.
		if object.due {
			r.noteProgress()
		}
		object.due = false
		result, err := r.operator().settle(ctx, ref, object.reconcilesBefore, true)
		if err != nil {
			return err
		}
		object.failures = result.Failures
	}
	return nil
}

func (r *run) delete(ctx context.Context, reference scenarios.Reference) error {
	ref := r.ref(reference)
	if err := r.beforeChange(ctx, ref); err != nil {
		return err
	}
	before, err := r.client.Get(ctx, ref)
	if err == nil {
		err = r.client.Delete(ctx, ref)
	}
	if isRefusal(err) {
		return r.noteRefusal(err, false)
	}
	if err == nil {
		err = r.afterChange(ctx)
	}
	r.present = lo.Without(r.present, ref)
	delete(r.followed, ref)
	r.shared.forget(ref)
	if err != nil || before == nil || ref.Kind != keda.ScaledObject {
		return err
	}
	// The HPA must be gone too, so that no later step races with the garbage collector for it.
	return poll(ctx, func(ctx context.Context) (bool, error) {
		if held, err := r.client.Get(ctx, ref); held != nil || err != nil {
			return true, err
		}
		own, _, err := r.hpasOf(ctx, before)
		return own == nil, err
	})
}

func (r *run) restart(ctx context.Context) error {
	r.wasSound = false
	for ref, object := range r.followed {
		object.reconcilesBefore = r.keda.Logs.Reconciles(ref).Started
		object.due = true
	}
	if err := r.keda.Restart(ctx, artifact.Operator); err != nil {
		return err
	}
	return r.afterChange(ctx)
}

func (r *run) scale(ctx context.Context, replicas int) error {
	subject, err := r.storedSubject(ctx)
	if err != nil {
		return err
	}
	target := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: r.namespace.Name, Name: defaultTarget}
	if subject != nil {
		target = targetOf(subject)
	}
	return scaleTo(ctx, r.client, target, replicas)
}
