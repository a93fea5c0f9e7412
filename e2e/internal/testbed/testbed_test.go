package testbed

import (
	"errors"
	"fmt"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestScenariosThatDisagreeOnASharedObjectRunApart(t *testing.T) {
	all := []demands{
		{needs: steps.Needs{"login": "a"}}, {}, {needs: steps.Needs{"login": "b"}}, {alone: true},
		{needs: steps.Needs{"login": "a", "other": "c"}}, {needs: steps.Needs{"login": ""}}, {alone: true}, {needs: steps.Needs{"other": "d"}},
		{pace: steps.Quick}, {pace: steps.Slow}, {mode: UnderLoad},
	}
	assert.Equal(t, [][]int{{8, 0, 1, 4}, {2, 7, 9}, {3}, {5}, {6}, {10}}, schedule(lo.Range(len(all)), func(i int) demands { return all[i] }))
}

func TestFewScenariosWaitForAnHPAWhereTheOperatorCouldNotKeepUp(t *testing.T) {
	versions, err := matrix.Load("")
	require.NoError(t, err)
	on := func(kubernetes, keda string) int64 {
		pairs, err := versions.Select(kubernetes, keda)
		require.NoError(t, err)
		require.Len(t, pairs, 1)
		return scalingSideBySideOn(pairs[0])
	}
	assert.EqualValues(t, 3, on("1.25", "2.8.2"))
	assert.EqualValues(t, 10, on("1.24", "2.8.2"))
	assert.EqualValues(t, 10, on("1.25", "2.9.3"))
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

func TestOnlyAPanicAtTheStartIsAFinding(t *testing.T) {
	for want, unusable := range map[verdict.Reason]error{
		verdict.CrashedAtStart: install.Crash{Panicked: true},
		verdict.APINotServed:   install.Incompatible{},
		verdict.ClusterFault:   errors.Join(errors.New("unknown flag"), install.Crash{}),
	} {
		bed := &Testbed{unusable: unusable}
		bed.history.runner = bed
		traces := bed.Play(t.Context(), AsGiven, []Scenario{{Scenario: new(scenarios.Scenario)}})
		assert.Equal(t, want, judge.Judge(traces[0]).Reason)
	}
}
