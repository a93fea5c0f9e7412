//go:build e2e && linux

package integration_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// serverTrigger is an object's only trigger. Its name is also that of the object's Deployment.
type serverTrigger struct {
	name, kind, metadata string
	// secret is given to the trigger as its parameter secretParameter.
	secretParameter, secret string
}

// serverTriggers all have a target of 7.
func serverTriggers(at serverAddresses) []serverTrigger {
	redis := func(name, kind, metadata string) serverTrigger {
		return serverTrigger{name, kind, fmt.Sprintf("address: %q, %s", at.redis, metadata), "password", at.password}
	}
	const queue = `queueName: orders, mode: QueueLength, value: "7"`
	return []serverTrigger{
		prometheusTrigger("prometheus", at, fmt.Sprintf("vector(%d)", serverLoad)),
		redis("redis-list", "redis", `listName: jobs, listLength: "7"`),
		redis("redis-stream-length", "redis-streams", `stream: events, streamLength: "7"`),
		redis("redis-stream-pending", "redis-streams", `stream: events, consumerGroup: busy, pendingEntriesCount: "7"`),
		redis("redis-stream-lag", "redis-streams", `stream: events, consumerGroup: behind, lagCount: "7", activationLagCount: "0"`),
		{"postgresql", "postgresql", `query: SELECT count(*) FROM jobs, targetQueryValue: "7"`, "connection", at.postgresqlURL()},
		{"mysql", "mysql", `query: SELECT count(*) FROM jobs, queryValue: "7"`, "connectionString", at.mysqlDSN()},
		{"rabbitmq-amqp", "rabbitmq", queue, "host", at.amqpURL()},
		{"rabbitmq-http", "rabbitmq", queue, "host", at.managementURL("shop")},
	}
}

func prometheusTrigger(name string, at serverAddresses, query string) serverTrigger {
	metadata := fmt.Sprintf(`serverAddress: "http://%s", query: %q, threshold: "7"`, at.prometheus, query)
	return serverTrigger{name: name, kind: "prometheus", metadata: metadata}
}

const serverSecret = `---
apiVersion: v1
kind: Secret
metadata: {name: %[1]s}
stringData: {value: %[3]q}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: %[1]s}
spec:
  secretTargetRef:
    - {parameter: %[2]s, name: %[1]s, key: value}
`

// serverObject lets the HPA go all the way in one step, as a kept cluster's timers are not shortened.
const serverObject = `---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: %[1]s}
spec:
  scaleTargetRef: {name: %[1]s}
  minReplicaCount: %[4]d
  maxReplicaCount: 40
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp: {stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 1000, periodSeconds: 1}]}
  triggers:
    - type: %[2]s
      metadata: {%[3]s}
`

func manifestOfTriggers(triggers []serverTrigger) string {
	var text strings.Builder
	for _, trigger := range triggers {
		minimum := 0
		// Entries are pending only while a consumer runs.
		if strings.Contains(trigger.metadata, "pendingEntriesCount") {
			minimum = 1
		}
		fmt.Fprintf(&text, serverObject, trigger.name, trigger.kind, trigger.metadata, minimum)
		if trigger.secret != "" {
			fmt.Fprintf(&text, "      authenticationRef: {name: %s}\n", trigger.name)
			fmt.Fprintf(&text, serverSecret, trigger.name, trigger.secretParameter, trigger.secret)
		}
	}
	return text.String()
}

func TestStandInsAgreeWithRealServers(t *testing.T) {
	room := newServerRoom(t)
	actual := room.startServers()
	triggers := serverTriggers(actual)
	cluster := checkAndKeep(t, manifestOfTriggers(triggers))

	// The kept cluster comes to rest while the stand-ins have their turn.
	named := serverAddresses{
		prometheus: "prometheus.shop.svc:9090", redis: "redis.shop.svc:6379", postgresql: "postgres.shop.svc:5432",
		mysql: "mysql.shop.svc:3306", amqp: "rabbit.shop.svc:5672", management: "rabbit.shop.svc:15672", password: room.password,
	}
	badQueries := map[string]string{"open-call": "sum(jobs", "bare-label": "jobs{queue=orders}", "no-operand": "sum(jobs) /", "class": `sum(jobs{queue=~"[a-z]+"}`}
	namedTriggers := serverTriggers(named)
	for name, query := range badQueries {
		namedTriggers = append(namedTriggers, prometheusTrigger(name, named, query))
	}
	queryOfType := map[string]string{"scalar": "scalar(vector(50))", "matrix": "vector(50)[5m:1m]"}
	for name, query := range queryOfType {
		namedTriggers = append(namedTriggers, prometheusTrigger(name, named, query))
	}
	load := strconv.Itoa(serverLoad)
	standIns := runOnCheckPair(t, manifestOfTriggers(namedTriggers), "check", "-", "--load", load)

	var replicas map[string]int
	require.NoError(t, await(room.ctx, func(ctx context.Context) (err error) {
		replicas, err = replicasAtRest(ctx, cluster, triggers)
		return err
	}))
	for _, trigger := range triggers {
		t.Run(trigger.name, func(t *testing.T) {
			onReal := replicas[trigger.name]
			onStandIn := standIns.cells["default/"+trigger.name].Scaling
			t.Logf("real server: %d replicas; stand-in: %+v", onReal, onStandIn)
			assert.Equal(t, []matrix.LoadStep{{Load: load, Replicas: onReal}}, onStandIn, standIns.output)
			// At a bound, the two would agree whatever they had read.
			assert.Greater(t, onReal, 1)
			assert.Less(t, onReal, 40)
		})
	}
	t.Run("a query has the type that Prometheus gives it", func(t *testing.T) {
		for want, query := range queryOfType {
			var answer struct{ Data struct{ ResultType string } }
			require.NoError(t, getJSON(room.ctx, "http://"+actual.prometheus+"/api/v1/query?query="+url.QueryEscape(query), http.StatusOK, &answer))
			assert.Equal(t, want, answer.Data.ResultType)
		}
		assert.Equal(t, matrix.Error, standIns.cells["default/scalar"].Outcome)
		assert.Equal(t, load+":0", replicasByLoad(standIns.cells["default/matrix"]))
	})
	for name, query := range badQueries {
		t.Run("both refuse "+name, func(t *testing.T) {
			cell := standIns.cells["default/"+name]
			assert.Contains(t, fmt.Sprint(cell.Message, cell.Triggers, cell.Evidence.Quotes), verdict.RealRefusal, standIns.output)
			var answer struct{ ErrorType string }
			address := "http://" + actual.prometheus + "/api/v1/query?query=" + url.QueryEscape(query)
			require.NoError(t, getJSON(room.ctx, address, http.StatusBadRequest, &answer))
			assert.Equal(t, "bad_data", answer.ErrorType)
		})
	}
}

// checkAndKeep applies a manifest to a cluster that can reach loopback, and lasts until the test ends.
func checkAndKeep(t *testing.T, manifest string) *kube.Client {
	// clean removes every kept cluster in the temporary directory, so the test needs its own.
	tmp := t.TempDir()
	t.Setenv("TMPDIR", tmp)
	clean := kedaCompat(t, "clean", "--keep-cache")
	clean.Env = os.Environ()
	t.Cleanup(func() {
		output, err := clean.CombinedOutput()
		assert.NoError(t, err, "%s", output)
		assert.Regexp(t, `^removed the cluster `+regexp.QuoteMeta(tmp)+`/\S+\n$`, string(output), "only the test's own cluster is swept")
		left, err := os.ReadDir(tmp)
		assert.NoError(t, err)
		assert.Empty(t, left)
	})

	run := runOnCheckPair(t, manifest, "check", "-", "--allow-network", "--keep")
	require.Zero(t, run.status, run.output)
	for name, cell := range run.cells {
		require.Equal(t, matrix.Created, cell.Outcome, "%s\n%s", name, run.output)
	}
	printed := regexp.MustCompile(`export KUBECONFIG=(.+)`).FindStringSubmatch(run.output)
	require.NotNil(t, printed, run.output)
	config, err := clientcmd.BuildConfigFromFlags("", printed[1])
	require.NoError(t, err)
	client, err := kube.NewClient(config)
	require.NoError(t, err)
	return client
}

// replicasAtRest returns the replicas of each trigger's Deployment. Quiet proves nothing
// between the controller's passes, so it fails until a pass has read each metric and changed nothing.
func replicasAtRest(ctx context.Context, cluster *kube.Client, triggers []serverTrigger) (map[string]int, error) {
	objects, err := cluster.List(ctx, kube.Ref{APIVersion: "autoscaling/v2", Kind: "HorizontalPodAutoscaler"})
	if err != nil {
		return nil, err
	}
	replicas := map[string]int{}
	for _, object := range objects {
		var hpa autoscalingv2.HorizontalPodAutoscaler
		err := kube.Into(&object, &hpa)
		if err != nil {
			return nil, err
		}
		name := hpa.Spec.ScaleTargetRef.Name
		// The suite has HPAs of its own on the cluster.
		if !slices.ContainsFunc(triggers, func(trigger serverTrigger) bool { return trigger.name == name }) {
			continue
		}
		count, err := cluster.Replicas(ctx, kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: hpa.Namespace, Name: name})
		if err != nil {
			return nil, err
		}
		status := hpa.Status
		hasRead := slices.ContainsFunc(status.Conditions, func(condition autoscalingv2.HorizontalPodAutoscalerCondition) bool {
			return condition.Type == autoscalingv2.ScalingActive && condition.Status == corev1.ConditionTrue
		})
		if !hasRead || int(status.CurrentReplicas) != count || int(status.DesiredReplicas) != count {
			return nil, fmt.Errorf("%s is not at rest with %d replicas: %+v", name, count, status)
		}
		replicas[name] = count
	}
	return replicas, nil
}
