package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	hpaKind       = "HorizontalPodAutoscaler"
	defaultTarget = "app"
)

var (
	// errDecided ends a scenario whose outcome no later step could change.
	errDecided = errors.New("decided")
	errTimeout = errors.New("no decisive evidence in time")
)

// player acts out one part.
type player struct {
	*Stage
	part      *Part
	act       Act
	namespace string
	subject   kube.Ref
	evidence  observe.Evidence

	// present is what the steps have stored and not deleted.
	present []kube.Ref
	// followed holds each ScaledObject and ScaledJob that a step has touched.
	followed map[kube.Ref]*progress
	// lastMark is the number of the subject's last reconcile before any object was last changed.
	lastMark int
	// webhooksBehind is set while the webhook may not have seen what the steps did.
	webhooksBehind bool
	failedOpen     int
	// recovered is a panic that belongs to an earlier act.
	recovered *keda.Crash
}

// progress is how far the operator has come with one object.
type progress struct {
	// mark is the number of its last reconcile before it was last changed.
	mark int
	// due is set if the operator must reconcile it again, as its spec or the operator is new.
	due bool
	// failure is the lasting error, if any, that it had after the last step.
	failure string
}

func newPlayer(stage *Stage, part *Part, act Act) *player {
	p := &player{Stage: stage, part: part, act: act, namespace: part.namespace(), followed: map[kube.Ref]*progress{}}
	if part.now.IsZero() {
		part.now = time.Now()
	}
	subject, _ := part.Scenario.SubjectReference()
	p.subject = p.ref(subject)
	notes := p.monitor.Namespace(p.namespace)
	p.failedOpen, p.recovered = notes.FailedOpen, notes.Panic
	return p
}

func (p *player) ref(reference scenarios.Reference) kube.Ref {
	ref := kube.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind, Namespace: p.namespace, Name: reference.Name}
	if ref.APIVersion == "" {
		ref.APIVersion = p.hpaAPI
	}
	return ref
}

func (p *player) play(ctx context.Context) {
	var err error
	if p.act != Revisit {
		err = p.takeSteps(ctx)
	}
	if err == nil {
		err = p.within(ctx, "observing the result", p.observe)
	}
	switch {
	case errors.Is(err, errTimeout):
		p.evidence.Undecided = err.Error()
	case err != nil && !errors.Is(err, errDecided):
		p.evidence.Fault = err.Error()
	}
	_ = p.monitor.Read(ctx)
}

func (p *player) takeSteps(ctx context.Context) error {
	if err := p.within(ctx, "setting up", p.setUp); err != nil {
		return err
	}
	for i, step := range p.part.Scenario.Steps {
		if err := p.within(ctx, fmt.Sprint("step ", i+1), func(ctx context.Context) error { return p.take(ctx, step) }); err != nil {
			return err
		}
	}
	return nil
}

// within gives one piece of work its own time-out, and its name to any error.
func (p *player) within(ctx context.Context, name string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for before := int32(-1); before != p.finished.Load(); {
			before = p.finished.Load()
			select {
			case <-time.After(stepTimeout):
			case <-ctx.Done():
				return
			}
		}
		cancel(errTimeout)
	}()
	err := work(ctx)
	if err == nil || errors.Is(err, errDecided) {
		return err
	}
	if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
		err = cause
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (p *player) setUp(ctx context.Context) error {
	objects := []*kube.Object{kube.NewNamespace(p.namespace, cluster.ScenarioLabel)}
	if !slices.ContainsFunc(p.part.Scenario.Steps, func(step scenarios.Step) bool {
		return step.Apply != nil && step.Apply.Kind == "Deployment" && step.Apply.Name == defaultTarget
	}) {
		objects = append(objects, kube.NewDeployment(p.namespace, defaultTarget))
	}
	for _, object := range objects {
		if _, err := p.client.Create(ctx, object, metav1.CreateOptions{}); err != nil && (p.act == Perform || !apierrors.IsAlreadyExists(err)) {
			return err
		}
		p.present = append(p.present, kube.RefOf(object))
	}
	p.webhooksBehind = true
	if p.part.Scenario.UsesMetricServer() {
		return p.setMetric(ctx, "1")
	}
	return nil
}

// finalEvidence adds what the logs say about the namespace, under the name that users know.
func (p *player) finalEvidence() observe.Evidence {
	e, notes := p.evidence, p.monitor.Namespace(p.namespace)
	if e.Crash == nil && notes.Panic != p.recovered {
		e.Crash = notes.Panic
	}
	if notes.FailedOpen > p.failedOpen {
		e.FailedOpen = notes.Webhook
	}
	e.OperatorErrors, e.MissingCredentials = slices.Clone(notes.Errors), p.part.MissingCredentials

	rename := strings.NewReplacer(p.namespace, p.part.ShownAs).Replace
	for _, text := range []*string{&e.Refusal, &e.Undecided, &e.Failure, &e.Unmet} {
		*text = rename(*text)
	}
	for _, texts := range [][]string{e.Ignored, e.OperatorErrors} {
		for i := range texts {
			texts[i] = rename(texts[i])
		}
	}
	return e
}

// poll looks until done holds or fails.
func poll(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-time.After(lookPause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
