package steps

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/scenarios"
)

// everyTrigger is what a metric step is of if it names no trigger.
const everyTrigger = ""

// metrics holds the answers that metric steps have set, by the name of the trigger.
type metrics map[string]string

func (m metrics) with(step scenarios.Step) metrics {
	changed := metrics{}
	if step.Of != everyTrigger {
		changed = maps.Clone(m)
	}
	changed[step.Of] = step.Metric
	return changed
}

func (m metrics) of(name string) string { return cmp.Or(m[name], m[everyTrigger]) }

func (m metrics) fail() bool { return slices.Contains(lo.Values(m), scenarios.MetricFails) }

func (m metrics) allFail() bool {
	return m[everyTrigger] == scenarios.MetricFails && lo.Count(lo.Values(m), scenarios.MetricFails) == len(m)
}

// servedMetrics are those that the metric server has a path for. Any other path fails, as a scenario may intend.
func (n *Namespace) servedMetrics() []string {
	if !n.scenario.UsesMetricServer() {
		return nil
	}
	names := []string{everyTrigger}
	for _, step := range n.scenario.Steps {
		names = append(names, step.Of)
	}
	return lo.Uniq(names)
}

func (n *Namespace) metricPath(of string) string { return path.Join(n.Name, of, "api/v1/query") }

// metricAnswer suits both a prometheus and a metrics-api trigger. It is nil for a failure.
func metricAnswer(text string) []byte {
	switch text {
	case scenarios.MetricNone:
		return []byte(`{"status": "success", "data": {"resultType": "vector", "result": []}}`)
	case scenarios.MetricNaN:
		return answerWith(`"NaN"`, text)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil
	}
	number := strconv.FormatFloat(value, 'f', -1, 64)
	return answerWith(number, number)
}

// answerWith takes the value as JSON for a metrics-api trigger, and as text for a prometheus trigger.
func answerWith(value, sample string) []byte {
	return fmt.Appendf(nil, `{"value": %s, "status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [0, %q]}]}}`, value, sample)
}

// setMetrics has the metric server and the scenario's stand-ins give these answers.
func (r *run) setMetrics(ctx context.Context, m metrics) error {
	if r.metrics.fail() && !m.fail() {
		defer r.ignoreFailedReconcilesSoFar(ctx)
	}
	r.metrics = m
	for _, of := range r.namespace.servedMetrics() {
		if err := r.files.Put(ctx, r.namespace.metricPath(of), metricAnswer(m.of(of))); err != nil {
			return err
		}
	}
	for _, s := range r.served {
		s.trigger.Load = standin.Load(m.of(s.name))
		if s.trigger.Load == scenarios.MetricFails {
			s.trigger.Load = standin.Down
		}
		if _, _, err := r.standIns.Serve(ctx, s.trigger); err != nil {
			return err
		}
	}
	return nil
}
