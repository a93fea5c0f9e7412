//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// One Kubernetes step with the same KEDA, so that the test needs no further build.
func TestUpgradeKeepsStoredObjectsAndTellsOldProblemsApart(t *testing.T) {
	cmd := kedaCompat(t, "upgrade", "-", "--from", "1.24/2.12.1", "--to", "1.25/2.12.1", "--source", "packages", "--out", t.TempDir())
	cmd.Stdin = strings.NewReader(`
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound, namespace: shop}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 1
  triggers: [{type: memory, metricType: Utilization, metadata: {value: "70"}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: looping, namespace: shop}
spec:
  scaleTargetRef: {name: worker}
  minReplicaCount: 1
  triggers:
    - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
    - {type: memory, metricType: Utilization, metadata: {value: "70"}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: serverless, namespace: shop}
spec:
  scaleTargetRef: {name: consumer}
  triggers: [{type: redis, metadata: {address: "redis.example:6379", listName: jobs}}]
`)
	output, _ := cmd.CombinedOutput()
	require.Equal(t, 3, cmd.ProcessState.ExitCode(), "%s", output)
	assert.Regexp(t, `step 1 +Kubernetes 1\.25\.\d+ +KEDA 2\.12\.1 +of 3: 1 work, 3 can be applied`, string(output))
	assert.Regexp(t, `exist at the start\n  shop/looping .* loop\n(.*\n)*    fix: `, string(output))
	assert.Regexp(t, `Inconclusive\n  shop/serverless `, string(output))
	assert.Regexp(t, `Fine: .*\n  shop/sound `, string(output))
}
