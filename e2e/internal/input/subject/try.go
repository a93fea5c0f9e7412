package subject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// try gathers one subject: an object, and one version of each thing that KEDA consults for it.
type try struct {
	*planner
	object    *build.Object
	namespace string
	// keda is the user's own, or nil.
	keda *installation.KEDA
	// competing is the object and its rivals, in the input's order.
	competing []*build.Object
	// chosen holds what this try takes where the input has several versions. alternatives holds
	// the choices of the tries that are to follow.
	chosen       []*build.Object
	alternatives [][]*build.Object
	// borrowed holds what was taken from other bundles.
	borrowed []*build.Object

	steps    []scenarios.Step
	placed   map[placement]bool
	supplied []string
	fromEnv  []string
	// secretsRead names the Secrets that the triggers take values from.
	secretsRead     []string
	hasMadeUpTarget bool
	// contradictions are those of the object whose dependencies are being placed.
	contradictions []trace.Contradiction
	references     []Reference
	advice         []advice.Advice
	// unset holds the values that matter and lack a variable.
	unset []document.UnsetValue
	// err is the first fault in an object that was placed.
	err error
}

type placement struct {
	scenarios.Reference
	inKEDAsNamespace bool
}

// applyOrder puts each kind after those that it needs. All other kinds come last.
var applyOrder = []string{
	document.Definition, "LimitRange", document.Secret, document.ConfigMap, document.ServiceAccount,
	keda.TriggerAuthentication, keda.ClusterTriggerAuthentication,
}

func rank(step scenarios.Step) int {
	if i := slices.Index(applyOrder, step.Apply.Kind); i >= 0 {
		return i
	}
	return len(applyOrder)
}

func (t *try) subject() (Subject, error) {
	t.competing = t.withRivals()
	planned := t.placeDependencies(t.object)
	planned.References = lo.Uniq(t.references)
	planned.Advice = t.advice
	for _, rival := range lo.Without(t.competing, t.object) {
		t.placeDependencies(rival)
	}
	slices.SortStableFunc(t.steps, func(a, b scenarios.Step) int { return cmp.Compare(rank(a), rank(b)) })
	for _, o := range t.competing {
		t.placeOwn(o)
		if t.err != nil {
			return Subject{}, t.err
		}
		t.steps[len(t.steps)-1].MayBeRejected = o != t.object
	}
	planned.Scenario = &scenarios.Scenario{
		Title:   fmt.Sprintf("%s %s/%s", t.object.Kind, t.namespace, t.object.Name),
		Subject: t.object.Name, Steps: t.steps, Want: matrix.Created,
	}
	if keda.AsksForPause(t.object.Texts("metadata", "annotations")) {
		planned.Scenario.Want = matrix.NoHPA
	}
	planned.Label = t.object.Label(t.chosen)
	planned.Namespace = t.namespace
	planned.Origin = t.object.Origin()
	if t.supplied != nil {
		planned.Supplied = lo.Uniq(t.supplied)
	}
	planned.FromEnv = t.fromEnv
	planned.HasMadeUpTarget = t.hasMadeUpTarget
	planned.KEDA = t.keda
	planned.KafkaPartitions = t.kafkaPartitions()
	planned.Digest = planned.digest()
	return planned, nil
}

// placeDependencies places all that KEDA consults for an object. It returns a subject that only
// says where the triggers get their parameters, and which of those are missing.
func (t *try) placeDependencies(o *build.Object) Subject {
	found := Subject{Workload: scenarios.Reference{Kind: o.Kind, Name: o.Name}}
	t.contradictions = nil
	var pod *keda.Pod
	if o.Kind == keda.ScaledObject {
		target := targetOf(o)
		found.Workload = scenarios.Reference{Kind: target.Kind, Name: target.name}
		pod = t.placeTarget(target)
		t.placeNeighbours(o)
	} else {
		pod = o.Pod()
	}
	env := t.placeEnvironment(pod, o.Scalable().EnvSourceContainer())
	for i, trigger := range o.Scalable().Spec.Triggers {
		t.checkKeys(i, trigger)
		c := &credentials{try: t, pod: pod}
		c.addAuthentication(trigger.AuthenticationRef)
		c.addMetadata(trigger.Metadata, env)
		found.Missing = append(found.Missing, c.missing...)
		found.Sources = append(found.Sources, c.sources)
	}
	order := func(a, b trace.Credential) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(a.Parameters, b.Parameters))
	}
	slices.SortFunc(found.Missing, order)
	found.Missing = slices.CompactFunc(found.Missing, func(a, b trace.Credential) bool { return order(a, b) == 0 })
	found.Contradictions = lo.Uniq(t.contradictions)
	return found
}

// placeOwn places an object of the user's.
func (t *try) placeOwn(o *build.Object) {
	if object := t.convert(o); object != nil {
		t.place(object, false)
	}
}

func (t *try) placeInKEDAsNamespace(o *build.Object) {
	if object := t.convert(o); object != nil {
		content := document.Unpack(object)
		content.Set(keda.Path{"metadata"}, keda.ValueOf(map[string]string{"name": o.Name, "namespace": kedaNamespace}))
		t.place(document.Pack(object.Reference, content), true)
	}
}

// convert also notes what the cell must say of the object. It returns nil after a fault.
func (t *try) convert(o *build.Object) *scenarios.Object {
	object, err := o.Convert()
	t.err = cmp.Or(t.err, err)
	for _, value := range o.Unset {
		if !value.IsFreeText {
			t.unset = append(t.unset, value)
		}
	}
	for _, name := range o.Defaulted {
		t.supplied = append(t.supplied, fmt.Sprintf("the default of ${%s}", name))
	}
	if o.Bundle.Group() != t.object.Bundle.Group() {
		t.borrowed = append(t.borrowed, o)
		t.supplied = append(t.supplied, fmt.Sprintf("%s %q, from %s", o.Kind, o.Name, o.Bundle.Place))
	}
	return object
}

// placeMadeUp places an object that the input lacks, and says so.
func (t *try) placeMadeUp(object *scenarios.Object, format string, args ...any) {
	if t.place(object, false) {
		t.supplied = append(t.supplied, fmt.Sprintf(format, args...))
	}
}

func (t *try) place(object *scenarios.Object, inKEDAsNamespace bool) (isNew bool) {
	key := placement{object.Reference, inKEDAsNamespace}
	if t.placed[key] {
		return false
	}
	t.placed[key] = true
	// The cluster makes these two in every namespace, and may get there first.
	racesCluster := object.Kind == document.ServiceAccount && object.Name == "default" || object.Kind == document.ConfigMap && object.Name == "kube-root-ca.crt"
	t.steps = append(t.steps, scenarios.Step{Apply: object, MayBeRejected: racesCluster})
	return true
}

// canBeName reports whether a cluster takes a name. Nothing is made up under any other, so that
// KEDA says what is wrong with it.
func canBeName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }
