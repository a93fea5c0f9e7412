package testbed

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestEachTriggerGetsAChanceToShowItsFault(t *testing.T) {
	const server, cron = `{"type": "prometheus"}`, `{"type": "cron"}`
	for _, test := range []struct {
		kind, triggers string
		hidden         judge.Hidden
		replaced       [][]int
	}{
		{"ScaledJob", server + "," + cron, judge.OtherTriggers, [][]int{{0}}},
		{"ScaledJob", server + "," + cron + "," + server, judge.OtherTriggers, [][]int{{0, 2}, {2}, {0}}},
		{"ScaledJob", server, judge.OtherTriggers, nil},
		{"ScaledJob", server + "," + cron, judge.NothingHidden, nil},
		{"ScaledObject", server + "," + cron, judge.OtherTriggers, nil},
		{"ScaledObject", server + "," + cron, judge.Everything, [][]int{{0}}},
	} {
		object := &scenarios.Object{
			Reference: scenarios.Reference{Kind: test.kind, Name: "app"},
			JSON:      fmt.Appendf(nil, `{"kind": %q, "spec": {"triggers": [%s]}}`, test.kind, test.triggers),
		}
		var replaced [][]int
		for _, v := range variationsOf(Scenario{Scenario: &scenarios.Scenario{Steps: []scenarios.Step{{Apply: object}}}}, test.hidden) {
			replaced = append(replaced, v.positions)
		}
		assert.Equal(t, test.replaced, replaced, "%s with %s", test.kind, test.triggers)
	}
}
