package testbed

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestOnlyTriggersThatReadTheSameValueShareALoad(t *testing.T) {
	const rabbit = `{"type": "rabbitmq", "metadata": {"host": "http://mq.shop", "queueName": "jobs", "mode": `
	object := &scenarios.Object{Reference: scenarios.Reference{Kind: "ScaledObject", Name: "app"}, JSON: []byte(`{"kind": "ScaledObject", "metadata": {"name": "app"},
		"spec": {"triggers": [{"type": "cpu"}, ` + rabbit + `"QueueLength"}}, ` + rabbit + `"MessageRate"}}, ` + rabbit + `"QueueLength"}}]}}`)}
	scenario := Scenario{Scenario: &scenarios.Scenario{Steps: []scenarios.Step{{Apply: object}}}}
	for trigger, want := range map[int][]int{0: {7, 7, 7}, 1: {0, 0, 0}, 2: {7, 0, 7}, 3: {0, 7, 0}} {
		var got []int
		for _, own := range loadsAt(scenario, trace.LoadAt{Trigger: trigger, Load: "7"}) {
			got = append(got, own.Load)
		}
		assert.Equal(t, want, got, trigger)
	}
}

func TestObjectsThatWantOtherLoadsOfOneSourceTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locks := newLoadLocks()
		releaseFirst := locks.acquire(map[string]int{"orders": 5})
		releaseSame := locks.acquire(map[string]int{"orders": 5, "mails": 0})
		hadTurn := false
		go func() {
			locks.acquire(map[string]int{"orders": 6})()
			hadTurn = true
		}()
		releaseFirst()
		synctest.Wait()
		assert.False(t, hadTurn)
		releaseSame()
		synctest.Wait()
		assert.True(t, hadTurn)
	})
}
