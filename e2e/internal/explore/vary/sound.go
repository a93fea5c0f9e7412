package vary

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

//go:embed triggers.yaml
var soundTriggers []byte

// ForEachTrigger returns a sound object for each trigger that the suite can have KEDA read.
func ForEachTrigger() ([]Case, error) {
	var entries []struct {
		Trigger json.RawMessage
		Secrets map[string]string
		KEDA    matrix.Range
		Job     bool
	}
	if err := yaml.UnmarshalStrict(soundTriggers, &entries); err != nil {
		return nil, err
	}
	var cases []Case
	for _, entry := range entries {
		kinds := []string{keda.ScaledObject}
		if entry.Job {
			kinds = append(kinds, keda.ScaledJob)
		}
		for _, kind := range kinds {
			c := withOneTrigger(kind, keda.Value(entry.Trigger))
			c.Requires.KEDA = entry.KEDA
			if entry.Secrets != nil {
				c = c.authenticated(triggersPath.With("0"), entry.Secrets)
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

func withOneTrigger(kind string, trigger keda.Value) Case {
	subject := newDocument(keda.APIVersion, kind, "app")
	first := triggersPath.With("0")
	subject.Set(first, trigger)
	subject.Set(keda.PathOf("spec.maxReplicaCount"), "8")
	if kind == keda.ScaledJob {
		subject.Set(podSpecPath, `{"restartPolicy": "Never", "containers": [{"name": "main", "image": "app"}]}`)
	} else {
		subject.Set(keda.PathOf("spec.scaleTargetRef.name"), `"app"`)
	}
	if !keda.IsReadByKEDA(subject.TypeOf(first)) {
		subject.Set(keda.PathOf("spec.minReplicaCount"), "1")
	}
	return Case{Steps: []scenarios.Step{{Apply: subject.object()}}, Subject: subject.reference, Start: "a " + kind + " with " + subject.TypeOf(first)}
}

// OnMetricServer returns the sound objects whose Job specs and metrics are varied, the plainest of each
// kind first. The metric server can report any number, and unlike a stand-in it is never why a case fails.
func OnMetricServer() []Case {
	const trigger = `{"type": "prometheus", "metadata": {"serverAddress": "` + metricServer + `", "metricName": "jobs", "query": "jobs", "threshold": "1"}}`
	with := func(c Case, path keda.Path, to keda.Value) Case {
		return c.edited(c.Subject, func(subject *document) { subject.Set(path, to) })
	}
	fromZero := withOneTrigger(keda.ScaledObject, trigger)
	fromOne := with(fromZero, keda.PathOf("spec.minReplicaCount"), "1")
	byValue := with(fromOne, triggersPath.With("0", "metricType"), `"Value"`)

	// KEDA fills in the restartPolicy of one Job. The other has what many of a Job's fields presuppose.
	job := withOneTrigger(keda.ScaledJob, trigger)
	plainJob := with(job, podSpecPath.With("restartPolicy"), keda.Absent)
	indexedJob := with(job, jobSpecPath.With("completionMode"), `"Indexed"`)
	indexedJob = with(indexedJob, jobSpecPath.With("completions"), "10")
	indexedJob = with(indexedJob, podSpecPath.With("initContainers"), `[{"name": "setup", "image": "app"}]`)
	return []Case{fromOne, fromZero, byValue, plainJob, indexedJob}
}

// authenticated has a trigger get parameters from a Secret, in objects that are named for its type.
func (c Case) authenticated(trigger keda.Path, parameters map[string]string) Case {
	name := c.subject().TypeOf(trigger)
	secret := newDocument("v1", "Secret", name)
	authentication := newDocument(keda.APIVersion, "TriggerAuthentication", name)
	secret.Set(keda.Path{"stringData"}, keda.ValueOf(parameters))
	for i, key := range slices.Sorted(maps.Keys(parameters)) {
		authentication.Set(keda.Path{"spec", "secretTargetRef", fmt.Sprint(i)}, keda.ValueOf(map[string]string{"parameter": key, "name": name, "key": key}))
	}
	c = c.edited(c.Subject, func(subject *document) { subject.Set(trigger.With("authenticationRef", "name"), keda.ValueOf(name)) })
	return c.withObjects(secret.object(), authentication.object())
}

// FromScenarios returns the last manifests of those that are known to be created on each pair, and
// with their load steps those that are known to scale as they should too.
func FromScenarios(list []*scenarios.Scenario, pairs []matrix.Pair) (cases []Case) {
	for _, scenario := range list {
		var known []matrix.Outcome
		for _, pair := range pairs {
			kubernetes, keda := pair.Kubernetes.Minor, pair.KEDA.Version
			if issue := scenario.KnownOn(kubernetes, keda); issue != nil && scenario.Applies(kubernetes, keda) {
				known = append(known, issue.Outcome)
			}
		}
		whole := CaseOf(scenario)
		if scenario.Want != matrix.Created || !whole.isSelfContained() || !canStartCases(scenario) || slices.ContainsFunc(known, func(o matrix.Outcome) bool { return o != matrix.Wrong }) {
			continue
		}
		// The metric server answers on a path of its own only once a step has named it.
		if !slices.ContainsFunc(scenario.Steps, func(step scenarios.Step) bool { return step.Of != "" }) {
			cases = append(cases, whole.lastManifest())
		}
		if known == nil && whole.HasCounts() && whole.History() == "" {
			cases = append(cases, whole.withOnlyCounts())
		}
	}
	return cases
}

// canStartCases is false for a scenario whose manifests work only together with its other steps: one
// that reads a generated token, or that has a trigger whose server nothing plays.
func canStartCases(scenario *scenarios.Scenario) bool {
	isPlayed := func(parameter string) bool {
		return strings.Contains(parameter, standInHost) || strings.Contains(parameter, metricServer)
	}
	triggers := standin.TriggersWith(scenario, scenarios.Values{StandInDomain: standInHost, MetricServer: metricServer})
	return !scenario.UsesTokenSecret() && !slices.ContainsFunc(triggers, func(trigger standin.ResolvedTrigger) bool {
		return keda.NeedsServer(trigger.Type) && !slices.ContainsFunc(slices.Collect(maps.Values(trigger.Parameters)), isPlayed)
	})
}

// isSelfContained reports that the subject is the only one of its sort, and that all else stays in its namespace.
func (c Case) isSelfContained() bool {
	return !slices.ContainsFunc(c.Steps, func(step scenarios.Step) bool { return step.DryRun || step.Delete != nil && *step.Delete != c.Subject }) &&
		!slices.ContainsFunc(c.others(), func(object *scenarios.Object) bool {
			return object.IsScalable() || object.Kind == "HorizontalPodAutoscaler" || documentOf(object).Text(keda.PathOf("metadata.namespace")) == cluster.KEDANamespace
		})
}

func (c Case) lastManifest() Case {
	others := c.others()
	c.Steps = []scenarios.Step{{Apply: c.Steps[c.LastApply()].Apply}}
	for _, object := range slices.Backward(others) {
		c = c.withObjects(object)
	}
	return c.polledSlowly()
}

func (c Case) withOnlyCounts() Case {
	all := c.Steps
	c.Steps = nil
	for _, step := range all {
		if IsCount(step) {
			expect := *step.Expect
			expect.Stays, expect.Same = false, false
			step.Expect = &expect
		}
		if step.Expect == nil || IsCount(step) {
			c.Steps = append(c.Steps, step)
		}
	}
	return c
}
