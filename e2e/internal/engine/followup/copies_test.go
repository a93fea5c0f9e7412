package followup

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestEachTriggerGetsAChanceToShowItsFault(t *testing.T) {
	const server, cron = `{"type": "prometheus"}`, `{"type": "cron"}`
	for _, test := range []struct {
		kind, triggers string
		hidden         judge.Hidden
		replaced       [][]int
	}{
		{keda.ScaledJob, server + "," + cron, judge.OtherTriggers, [][]int{{0}}},
		{keda.ScaledJob, server + "," + cron + "," + server, judge.OtherTriggers, [][]int{{0, 2}, {2}, {0}}},
		{keda.ScaledJob, server, judge.OtherTriggers, nil},
		{keda.ScaledJob, server + "," + cron, judge.NothingHidden, nil},
		{keda.ScaledObject, server + "," + cron, judge.OtherTriggers, nil},
		{keda.ScaledObject, server + "," + cron, judge.Everything, [][]int{{0}}},
	} {
		var replaced [][]int
		for _, variation := range variationsOf(&run{scenario: scenarioOf(test.kind, test.triggers)}, test.hidden) {
			replaced = append(replaced, variation.replaced.Positions)
		}
		assert.Equal(t, test.replaced, replaced, "%s with %s", test.kind, test.triggers)
	}
}

func TestAVariationKeepsOnlyTheNameOfAReplacedTrigger(t *testing.T) {
	scenario := scenarioOf(keda.ScaledObject, `{"type": "kafka", "name": "lag", "authenticationRef": {"name": "login"}},
		{"type": "cpu"}, {"type": "redis", "metadata": {"listName": "$${x}"}}`)
	scenario.Steps = append(scenario.Steps, scenarios.Step{Expect: new(scenarios.Expect)})
	variations := variationsOf(&run{scenario: scenario}, judge.Everything)

	types := lo.Map(variations, func(variation *run, _ int) []string { return variation.scenario.ReadSubject().TriggerTypes() })
	assert.Equal(t, [][]string{{"cron", "cpu", "cron"}, {"kafka", "cpu", "cron"}, {"cron", "cpu", "redis"}}, types)
	last := variations[2]
	assert.Equal(t, []string{"trigger 1 (kafka)"}, last.replaced.Replaced)
	require.Len(t, last.scenario.Steps, 1)
	assert.Regexp(t, `"name":"lag".*"\$\$\{x\}"`, string(last.scenario.Steps[0].Apply.JSON))
	assert.NotContains(t, string(last.scenario.Steps[0].Apply.JSON), "login")
	assert.Equal(t, []string{"kafka", "cpu", "redis"}, scenario.ReadSubject().TriggerTypes(), "the object stays as it was")
}

func TestTheCopyUnderLoadWaitsForNothingAndOpensItsCronWindowsLast(t *testing.T) {
	loaded := copyForLoad(scenarioOf(keda.ScaledObject, `{"type": "cron", "metadata": {"timezone": "Asia/Tokyo", "desiredReplicas": "3"}}`))
	closed := loaded.ReadSubject()
	open := keda.ReadScalable(ownStepsOf(new(run), loaded)[0].Opened.JSON)
	assert.Zero(t, closed.CooldownPeriod())
	assert.Zero(t, open.CooldownPeriod())
	assert.Equal(t, map[string]string{"timezone": "UTC", "start": "${CRON+2h}", "end": "${CRON+3h}", "desiredReplicas": "3"}, closed.Spec.Triggers[0].Metadata)
	assert.Equal(t, map[string]string{"timezone": "UTC", "start": "${CRON-1h}", "end": "${CRON+1h}", "desiredReplicas": "3"}, open.Spec.Triggers[0].Metadata)
}

func TestACronWindowThatNeverComesIsNotOpened(t *testing.T) {
	for start, isOpened := range map[string]bool{"0 8 30 2 *": false, "0 8 31 4,6 *": false, "0 8 29 2 *": true, "0 8 * * 1-5": true} {
		subject := keda.Edit([]byte(`{"spec": {"triggers": [{"type": "cron", "metadata": {"start": "` + start + `", "end": "0 19 * * *"}}]}}`))
		setCronWindows(subject, 0, "now", "later")
		assert.Equal(t, isOpened, subject.Text(keda.PathOf("spec.triggers.0.metadata.start")) == "now", start)
	}
}
