//go:build e2e

package integration_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func replicasByLoad(cell matrix.Cell) string {
	var steps []string
	for _, step := range cell.Scaling {
		steps = append(steps, fmt.Sprint(step.Load, ":", step.Replicas))
	}
	return strings.Join(steps, " ")
}

func TestCheckShowsHowEachObjectScales(t *testing.T) {
	run := runOnCheckPair(t, "", "check", "testdata/check/load.yaml")
	const byQueue = "0:0 1:1 10:2 100:15 1000:40 "
	want := map[string]string{
		"job":            byQueue + "down:0",
		"fallback":       byQueue + "down:3",
		"external":       "0:0 1:1 10:1 100:10 1000:40 down:40",
		"cpu":            "0:1 1:1 10:1 100:2 1000:20",
		"workload":       "0:0 1:1 10:2 100:15 1000:40",
		"value":          "0:1 1:1 10:40 100:40 1000:40 down:40",
		"cron":           "0:0 1:0 10:0 100:0 1000:0 cron-open:5",
		"stays-up":       "0:1 1:1 10:2 100:15 1000:40 down:40",
		"high-threshold": "0:1 1:1 10:1 100:1 1000:1 down:1",
		"bad-query":      "", "unread": "", "misplayed": "", "misplayed-and-faulty": "",
	}
	for _, name := range []string{"prometheus", "metrics-api", "kafka", "rabbitmq", "redis", "postgresql", "mysql", "sqs"} {
		want[name] = byQueue + "down:40"
	}
	require.Len(t, run.cells, len(want), run.output)
	for name, replicas := range want {
		assert.Equal(t, replicas, replicasByLoad(run.cells["default/"+name]), name)
	}
	assert.Contains(t, run.output, "load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 15, 1000 → 40, server down → 3")
	assert.Equal(t, "GET /api/v1/query query=sum(jobs)", run.cells["default/prometheus"].Triggers[0].Request)
	for _, name := range []string{"prometheus", "metrics-api", "kafka", "rabbitmq", "redis", "postgresql", "mysql", "sqs", "job", "workload"} {
		assert.Equal(t, "1:1 147:21 280:40", replicasByLoad(matrix.Cell{Scaling: run.cells["default/"+name].Triggers[0].Scaling}), name)
	}
	assert.Empty(t, run.cells["default/prometheus"].Warnings)
	assert.Contains(t, run.cells["default/workload"].Supplied, "the pods that its kubernetes-workload trigger counts")
	assert.Contains(t, run.cells["default/stays-up"].Warnings, matrix.NeverScalesDown)
	assert.Empty(t, run.cells["default/high-threshold"].Warnings, "it scales at loads that suit its own threshold")

	t.Run("only what the real server would refuse is a finding", func(t *testing.T) {
		assert.Equal(t, matrix.Error, run.cells["default/bad-query"].Outcome)
		assert.Contains(t, run.output, "○ default/unread")
		assert.Contains(t, run.output, "○ default/misplayed ")
		assert.Contains(t, run.cells["default/misplayed-and-faulty"].Message, "unknown time zone")
	})
}

func TestTheRealControllersMakeThePodsOfAnyTemplate(t *testing.T) {
	run := runOnCheckPair(t, "", "check", "testdata/check/pods.yaml", "--load", "0,100,1000,10")
	// On this pair the API server makes the sidecar an ordinary init container, which needs no request.
	for name, replicas := range map[string]string{
		"ordered": "0:1 100:2 1000:20 10:1",
		"paused":  "0:1 100:10 1000:100 10:1",
		"sidecar": "0:1 100:2 1000:20 10:1",
	} {
		assert.Equal(t, replicas, replicasByLoad(run.cells["default/"+name]), "%s in\n%s", name, run.output)
	}
}
