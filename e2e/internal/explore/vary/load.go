package vary

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	replicasField = "spec.replicas"
	// busyLoad and busyPercent give busyReplicas for the sound objects. Nothing is judged by that
	// count, but a step that meets it ends sooner.
	busyLoad     = "7"
	busyPercent  = 180
	busyReplicas = 4
)

// IsCount reports whether a step asks for the replicas or the Jobs.
func IsCount(step scenarios.Step) bool {
	expect := step.Expect
	return expect != nil && (expect.Kind == "Job" && expect.Count != nil || len(expect.Fields) == 1 && expect.Fields[replicasField] != nil)
}

// Expecting returns a step that IsCount, for another count.
func Expecting(step scenarios.Step, count int) scenarios.Step {
	expect := scenarios.Expect{APIVersion: step.Expect.APIVersion, Kind: step.Expect.Kind, Name: step.Expect.Name}
	if expect.Kind == "Job" {
		expect.Count = &count
	} else {
		expect.Fields = map[string]*string{replicasField: new(strconv.Itoa(count))}
	}
	return scenarios.Step{Expect: &expect}
}

// HasCounts reports whether the case waits for scaling, which takes several times as long.
func (c Case) HasCounts() bool { return slices.ContainsFunc(c.Steps, IsCount) }

// isTimer reports whether a field decides when the replicas change, and not to what.
func isTimer(path keda.Path) bool {
	text := path.String()
	return strings.HasSuffix(text, "ooldownPeriod") || text == "spec.pollingInterval" ||
		strings.Contains(text, "horizontalPodAutoscalerConfig") && path.Last() != "selectPolicy" && path.Last() != "tolerance"
}

// PolledQuickly has KEDA poll each second, as a step that waits for a text needs.
func (c Case) PolledQuickly() Case {
	return c.edited(c.Subject, func(subject *document) { subject.Set(keda.PathOf("spec.pollingInterval"), "1") })
}

// polledSlowly leaves the interval to KEDA. Polls cost much, and without counts nothing waits for them.
func (c Case) polledSlowly() Case {
	return c.edited(c.Subject, func(subject *document) { subject.Set(keda.PathOf("spec.pollingInterval"), keda.Absent) })
}

// underLoad counts the replicas when idle, when busy, when a fallback's servers fail, and when idle again.
func (c Case) underLoad() (loaded Case, possible bool) {
	subject := c.subject()
	_, possible = countStep(subject)
	if !possible || c.HasCounts() || slices.ContainsFunc(c.TriggerTypes(), standin.HasFixedHost) {
		return c, false
	}
	loaded = c.edited(c.Subject, shortenTimers)
	hasServer := c.hasServer()
	if hasServer {
		loaded = loaded.startingIdle()
	}
	loaded = loaded.countedAt(busyLoad, busyPercent, busyReplicas)
	if hasServer && subject.Has(keda.PathOf("spec.fallback")) {
		loaded = loaded.countedAt(scenarios.MetricFails, busyPercent, busyReplicas)
	}
	if c.Subject.Kind != keda.ScaledJob && (hasServer || needsPods(subject)) {
		loaded = loaded.countedAt("0", 1, 0)
	}
	return loaded, hasServer || c.Subject.Kind != keda.ScaledJob
}

// startingIdle counts with no load at all. A new ScaledJob is polled twice at once, so it must start so.
func (c Case) startingIdle() Case {
	count, _ := countStep(c.subject())
	c.Steps = slices.Concat([]scenarios.Step{{Metric: "0"}}, c.Steps)
	return c.then(Expecting(count, 0))
}

// countedAt adds the steps that set a load, and one that counts. The percent is for the pods, if it needs any.
func (c Case) countedAt(metric string, percent, replicas int) Case {
	subject := c.subject()
	if c.hasServer() {
		c = c.then(scenarios.Step{Metric: metric})
	}
	if needsPods(subject) {
		c = c.then(scenarios.Step{Readings: &scenarios.Readings{CPU: percent, Memory: percent}})
	}
	count, _ := countStep(subject)
	return c.then(Expecting(count, replicas))
}

func countStep(subject *document) (step scenarios.Step, possible bool) {
	if subject.reference.Kind == keda.ScaledJob {
		return scenarios.Step{Expect: &scenarios.Expect{APIVersion: "batch/v1", Kind: "Job"}}, true
	}
	kind := subject.Text(keda.PathOf("spec.scaleTargetRef.kind"))
	name := subject.Text(keda.PathOf("spec.scaleTargetRef.name"))
	if kind == "" {
		kind = "Deployment"
	}
	return scenarios.Step{Expect: &scenarios.Expect{APIVersion: "apps/v1", Kind: kind, Name: name}}, name != "" && (kind == "Deployment" || kind == "StatefulSet")
}

func needsPods(subject *document) bool {
	if subject.reference.Kind == keda.ScaledJob {
		return false
	}
	return slices.ContainsFunc(subject.Triggers(), func(trigger keda.Path) bool { return !keda.IsReadByKEDA(subject.TypeOf(trigger)) }) ||
		slices.ContainsFunc(subject.Paths(nil), func(path keda.Path) bool { return path.Last() == "metricType" && subject.Text(path) == "Value" })
}

func shortenTimers(subject *document) { steps.ShortenTimers(subject.Document) }

// HasFailingServer reports whether a step has one fail.
func (c Case) HasFailingServer() bool {
	return slices.ContainsFunc(c.Steps, func(step scenarios.Step) bool { return step.Metric == scenarios.MetricFails })
}
