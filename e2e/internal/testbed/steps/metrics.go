package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Fail is the metric of a step that has servers fail.
const Fail = "fail"

const everyTrigger = ""

// metrics holds the answers that metric steps have set, by what they are of.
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

func (m metrics) fail() bool { return slices.Contains(slices.Collect(maps.Values(m)), Fail) }

func (m metrics) allFail() bool {
	return m[everyTrigger] == Fail && !slices.ContainsFunc(slices.Collect(maps.Values(m)), func(answer string) bool { return answer != Fail })
}

// servedMetrics are those that the metric server has a path for. Any other path fails, as a scenario may intend.
func (n *Namespace) servedMetrics() []string {
	if !n.scenario.UsesMetricServer() {
		return nil
	}
	names := []string{everyTrigger}
	for _, step := range n.scenario.Steps {
		if !slices.Contains(names, step.Of) {
			names = append(names, step.Of)
		}
	}
	return names
}

func (n *Namespace) metricPath(of string) string { return path.Join(n.Name, of, "api/v1/query") }

// metricAnswer suits both a prometheus and a metrics-api trigger. It is nil for a failure.
func metricAnswer(text string) []byte {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil
	}
	number := strconv.FormatFloat(value, 'f', -1, 64)
	return fmt.Appendf(nil, `{"value": %s, "status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [0, %q]}]}}`, number, number)
}

func (r *run) setMetrics(ctx context.Context, m metrics) error {
	r.metrics = m
	for _, of := range r.namespace.servedMetrics() {
		if err := r.files.Put(ctx, r.namespace.metricPath(of), metricAnswer(m.of(of))); err != nil {
			return err
		}
	}
	for _, s := range r.served {
		s.trigger.Load = standin.Load(m.of(s.name))
		if s.trigger.Load == Fail {
			s.trigger.Load = standin.Down
		}
		if _, _, err := r.standIns.Serve(ctx, s.trigger); err != nil {
			return err
		}
	}
	return nil
}

// served is a scenario's trigger that has a stand-in. Its name comes before ${STAND_IN}.
type served struct {
	name    string
	trigger standin.Trigger
	plan    standin.Plan
}

// serve starts the stand-ins that the last of some steps needs.
func (r *run) serve(ctx context.Context, steps []scenarios.Step) error {
	if !r.namespace.scenario.UsesStandIns() || !steps[len(steps)-1].Apply.IsScalable() {
		return nil
	}
	domain := "." + r.values().StandInDomain
	for _, trigger := range standin.TriggersWith(&scenarios.Scenario{Steps: steps}, r.values()) {
		if !slices.ContainsFunc(slices.Collect(maps.Values(trigger.Parameters)), func(value string) bool { return strings.Contains(value, domain) }) {
			continue
		}
		plan, why, err := r.standIns.Serve(ctx, trigger)
		if err != nil {
			return err
		}
		// Any other host could be another scenario's too.
		if why == "" && !r.mayShareHost(trigger) && slices.ContainsFunc(plan.Addresses, func(address string) bool { return !strings.Contains(address, domain+":") }) {
			why = "one of its hosts does not end in ${STAND_IN}"
		}
		if why != "" {
			return fmt.Errorf("the %s trigger gets no stand-in: %s", trigger.Type, why)
		}
		host, _, _ := strings.Cut(plan.Addresses[0], domain)
		r.served = append(r.served, served{name: host[strings.LastIndex(host, ".")+1:], trigger: trigger, plan: plan})
		r.trace.Add(trace.Event{Played: &trace.Played{Server: &trace.Trigger{Type: trigger.Type, StandIn: plan.Addresses, Supplied: plan.Supplied}}})
	}
	return r.setMetrics(ctx, r.metrics)
}

// mayShareHost holds only while the load stays as it starts.
func (r *run) mayShareHost(trigger standin.Trigger) bool {
	return standin.HasFixedHost(trigger.Type) && !slices.ContainsFunc(r.namespace.scenario.Steps, func(step scenarios.Step) bool { return step.Metric != "" })
}

// noteLookUps spares a scenario that fails before it needs a server its replay without stand-ins.
func (r *run) noteLookUps() {
	mayHaveBeenUsed := func(s served) bool {
		was, err := r.standIns.WasLookedUp(s.plan)
		return was || err != nil
	}
	if r.served != nil && !slices.ContainsFunc(r.served, mayHaveBeenUsed) {
		r.trace.Add(trace.Event{Played: &trace.Played{NeverLookedUp: true}})
	}
}

var errRecovered = errors.New("recovered")

// failAndRecover has the servers fail until KEDA has met that often enough, and in one whole poll.
func (r *run) failAndRecover(ctx context.Context, step scenarios.Step) error {
	subject, err := r.storedSubject(ctx)
	if subject == nil {
		return err
	}
	before, fallback := r.metrics, readScalable(subject).Spec.Fallback
	if err := r.setMetrics(ctx, before.with(step)); err != nil {
		return err
	}
	polls := pollsIfMet
	if fallback == nil {
		polls += step.Times - 1
	}
	if err := r.awaitPolls(ctx, subject, polls); err != nil {
		return err
	}
	if fallback == nil {
		return r.setMetrics(ctx, before)
	}
	// Reads for the HPA count toward a fallback too, so only KEDA's own count will do.
	count := failureCount{wanted: step.Times, recover: func() error { return r.setMetrics(ctx, before) }}
	err = r.client.Follow(ctx, r.subject, func(objects []kube.Object) error {
		for i := range objects {
			if objects[i].GetName() == r.subject.Name {
				return count.note(readScalable(&objects[i]).failures())
			}
		}
		return nil
	})
	if !errors.Is(err, errRecovered) {
		return err
	}
	return count.overshoot(fallback.FailureThreshold)
}

// failureCount follows KEDA's count of failures up to the wanted one, and until it falls again.
type failureCount struct {
	wanted, most int
	recover      func() error
}

func (c *failureCount) note(failures int) error {
	hadEnough, fell := c.most >= c.wanted, failures < c.most
	c.most = max(c.most, failures)
	switch {
	case hadEnough && fell:
		return errRecovered
	case !hadEnough && c.most >= c.wanted:
		return c.recover()
	}
	return nil
}

// overshoot keeps a fallback that the suite's own delay has brought from becoming a finding.
func (c *failureCount) overshoot(threshold int) error {
	if c.wanted <= threshold && c.most > threshold {
		return fmt.Errorf("KEDA counted %d failures before the server could recover, and so passed failureThreshold; raise that", c.most)
	}
	return nil
}
