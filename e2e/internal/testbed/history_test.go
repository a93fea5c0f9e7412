package testbed

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/scenarios"
)

// lateCrasher is a runner whose operator crashes some time after it has seen the scenario "culprit".
type lateCrasher struct {
	Testbed
	// duringNext lets the next batch begin before the crash. Otherwise it comes between the two.
	duringNext bool
	// onlyOnce makes the crash one that never recurs.
	onlyOnce bool

	isDoomed bool
	crashes  int
	// present holds the namespaces whose objects were left in place, with their scenarios' names.
	present map[string]string
	said    []string
}

func newLateCrasher(keep bool) *lateCrasher {
	c := &lateCrasher{present: map[string]string{}}
	say := func(format string, args ...any) { c.said = append(c.said, fmt.Sprintf(format, args...)) }
	c.history = history{runner: c, config: Config{Keep: keep, Say: say, Hide: func(text string) string { return text }}}
	return c
}

func (c *lateCrasher) demandsOf(_ context.Context, _ Scenario, mode Mode) demands {
	return demands{mode: mode}
}

func (c *lateCrasher) removeShared(context.Context) {}

func (c *lateCrasher) perform(ctx context.Context, tasks []*task) error {
	crash := c.awaitTrouble(ctx, 0)
	for _, task := range tasks {
		if crash != nil && !c.duringNext {
			break
		}
		task.trace = traceOf(task.scenario, trace.Event{State: &trace.State{Kind: "ScaledJob", Ready: true}})
		task.finished = crash == nil
		if task.stays {
			c.present[task.namespace.Name] = task.scenario.Name
		}
		if task.scenario.Name == "culprit" && (!c.onlyOnce || c.crashes == 0) {
			c.isDoomed = true
		}
	}
	return crash
}

func (c *lateCrasher) awaitTrouble(context.Context, time.Duration) error {
	if !c.isDoomed {
		return nil
	}
	c.crashes++
	return install.Crash{Crash: trace.Crash{Component: "operator", Words: "panic: late", Exit: "exit status 2"}}
}

func (c *lateCrasher) cleanUp(_ context.Context, tasks []*task) error {
	for _, task := range tasks {
		delete(c.present, task.namespace.Name)
	}
	return nil
}

func (c *lateCrasher) recover(ctx context.Context, _ install.Crash, suspects []*task) {
	_ = c.cleanUp(ctx, suspects)
	c.isDoomed = slices.Contains(lo.Values(c.present), "culprit")
}

func named(names ...string) []Scenario {
	return lo.Map(names, func(name string, _ int) Scenario { return Scenario{Scenario: &scenarios.Scenario{Name: name}} })
}

func reasonsOf(traces []*trace.Trace) []verdict.Reason {
	return lo.Map(traces, func(seen *trace.Trace, _ int) verdict.Reason { return judge.Judge(seen).Reason })
}

func TestACrashAfterItsRoundIsAttributedToItsCulprit(t *testing.T) {
	for _, duringNext := range []bool{false, true} {
		c := newLateCrasher(false)
		c.duringNext = duringNext
		first := c.Play(t.Context(), AsGiven, named("a", "culprit", "b"))
		second := c.Play(t.Context(), UnderLoad, named("a", "b"))
		assert.Equal(t, []verdict.Reason{verdict.JobReady, verdict.Crashed, verdict.JobReady}, reasonsOf(first))
		assert.Equal(t, []verdict.Reason{verdict.JobReady, verdict.JobReady}, reasonsOf(second))
	}
}

func TestACrashBetweenRoundsThatNeverRecursLeavesNoPass(t *testing.T) {
	c := newLateCrasher(false)
	c.onlyOnce = true
	first := c.Play(t.Context(), AsGiven, named("a", "culprit"))
	c.Play(t.Context(), UnderLoad, named("a"))
	assert.Equal(t, []verdict.Reason{verdict.UnexplainedCrash, verdict.UnexplainedCrash}, reasonsOf(first))
}

func TestALateCulpritDoesNotStayInAKeptCluster(t *testing.T) {
	c := newLateCrasher(true)
	first := c.Play(t.Context(), AsGiven, named("a", "culprit", "b"))
	second := c.Play(t.Context(), UnderLoad, named("a", "b"))
	assert.Equal(t, []verdict.Reason{verdict.JobReady, verdict.Crashed, verdict.JobReady}, reasonsOf(first))
	assert.Equal(t, []verdict.Reason{verdict.JobReady, verdict.JobReady}, reasonsOf(second))
	assert.ElementsMatch(t, []string{"a", "b"}, lo.Values(c.present))
}

func TestACrashAfterTheConclusionIsSaid(t *testing.T) {
	c := newLateCrasher(false)
	c.Conclude(c.Play(t.Context(), AsGiven, named("culprit")))
	assert.Equal(t, []verdict.Reason{verdict.JobReady}, reasonsOf(c.Play(t.Context(), AsGiven, named("a"))))
	assert.Equal(t, []string{"notice: KEDA's operator crashed after the objects that it had seen were judged: panic: late"}, c.said)
}
