package testbed

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestScenariosThatDisagreeOnASharedObjectRunApart(t *testing.T) {
	all := []demands{
		{needs: steps.Needs{"login": "a"}}, {}, {needs: steps.Needs{"login": "b"}}, {alone: true},
		{needs: steps.Needs{"login": "a", "other": "c"}}, {needs: steps.Needs{"login": ""}}, {alone: true}, {needs: steps.Needs{"other": "d"}},
		{pace: steps.Quick}, {pace: steps.Slow},
	}
	assert.Equal(t, [][]int{{8, 0, 1, 4}, {2, 7, 9}, {3}, {5}, {6}}, schedule(numbers(len(all)), func(i int) demands { return all[i] }))
}

func TestAPanicThatNamesNoObjectPointsToTheLatestInTheLog(t *testing.T) {
	var suspects []*task
	for i := range 8 {
		suspects = append(suspects, &task{scenario: Scenario{Scenario: new(scenarios.Scenario)}, namespace: &steps.Namespace{Name: fmt.Sprint("run", i)}})
	}
	crash := install.Crash{Recent: kedalog.Recent{"canary", "run5", "run1", "run2"}}
	assert.Equal(t, []int{5, 1}, namedBy(crash, suspects))
	assert.Equal(t, []int{1}, namedBy(crash, suspects[:3]))
	crash.Namespace = "run7"
	assert.Equal(t, []int{7}, namedBy(crash, suspects))
	assert.Empty(t, namedBy(install.Crash{}, suspects))
}

func TestConcurrentCallsArePlayedTogetherAndGetTheirOwnTraces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, rounds := newQueue(), 0
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				name := fmt.Sprint(i)
				traces := q.play([]Scenario{{Scenario: &scenarios.Scenario{Name: name}}}, func(all []Scenario) (traces []*trace.Trace) {
					rounds++
					for _, scenario := range all {
						traces = append(traces, trace.New(scenario.Name, nil))
					}
					return traces
				})
				assert.Equal(t, name, traces[0].Scenario)
			})
		}
		callers.Wait()
		assert.Equal(t, 1, rounds)
	})
}

func TestOnlyAPanicAtTheStartIsAFinding(t *testing.T) {
	for want, unusable := range map[verdict.Reason]error{
		verdict.CrashedAtStart: install.Crash{Panicked: true},
		verdict.APINotServed:   install.Incompatible{},
		verdict.ClusterFault:   errors.Join(errors.New("unknown flag"), install.Crash{}),
	} {
		bed := &Testbed{unusable: unusable, queue: newQueue()}
		traces := bed.Play(t.Context(), Scenario{Scenario: new(scenarios.Scenario)})
		assert.Equal(t, want, judge.Judge(traces[0]).Reason)
	}
}

func TestEachTriggerThatNeedsAServerIsTriedWithoutTheOthers(t *testing.T) {
	object := &scenarios.Object{Reference: scenarios.Reference{Kind: "ScaledObject", Name: "a"}, JSON: []byte(`{"kind": "ScaledObject", "spec": {"triggers": [
		{"type": "kafka", "name": "lag", "authenticationRef": {"name": "login"}}, {"type": "cpu"}, {"type": "redis", "metadata": {"listName": "$${x}"}}]}}`)}
	scenario := Scenario{Scenario: &scenarios.Scenario{Steps: []scenarios.Step{{Apply: object}, {Expect: new(scenarios.Expect)}}}}
	typesOf := func(hidden judge.Hidden) (all [][]string) {
		for _, v := range variationsOf(scenario, hidden) {
			require.Len(t, v.Steps, 1)
			all = append(all, triggerTypes(v.Steps[0].Apply))
		}
		return all
	}
	assert.Empty(t, typesOf(judge.NothingHidden))
	assert.Equal(t, [][]string{{"kafka", "cpu", "cron"}, {"cron", "cpu", "redis"}}, typesOf(judge.OtherTriggers))
	assert.Equal(t, []string{"cron", "cpu", "cron"}, typesOf(judge.Everything)[0])

	last := variationsOf(scenario, judge.OtherTriggers)[1]
	assert.Equal(t, []string{"trigger 1 (kafka)"}, last.replaced)
	assert.Regexp(t, `"name":"lag".*"\$\$\{x\}"`, string(last.Steps[0].Apply.JSON))
	assert.NotContains(t, string(last.Steps[0].Apply.JSON), "login")
}
