//go:build e2e

package integration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/matrix"
)

// slowTriggers have no stand-in, and KEDA waits long for their servers: for the first while it
// reconciles the object, and for the others when it reads them.
var slowTriggers = []string{
	`{type: mongodb, authenticationRef: {name: database}, metadata: {host: mongodb.data.svc, port: "27017", username: app, dbName: shop, collection: exports, query: '{"state":"new"}', queryValue: "1"}}`,
	`{type: etcd, metadata: {endpoints: "etcd.data.svc:2379", watchKey: waiting, value: "5"}}`,
	`{type: azure-blob, authenticationRef: {name: storage}, metadata: {blobContainerName: exports, blobCount: "5"}}`,
}

// mixOf returns count objects with ten types of trigger, of which a fifth fail and two crash the
// operator. It adds one object for each of the slow triggers.
func mixOf(count int, slow []string) string {
	sound := []string{
		`{type: prometheus, metadata: {serverAddress: "http://prometheus.monitoring.svc:9090", query: "sum(NAME)", threshold: "10"}}`,
		`{type: kafka, metadata: {bootstrapServers: "kafka.shop.svc:9092", consumerGroup: NAME, topic: NAME, lagThreshold: "50"}}`,
		`{type: rabbitmq, metadata: {host: "amqp://rabbit.shop.svc/", queueName: NAME, mode: QueueLength, value: "20"}}`,
		`{type: redis, metadata: {address: "redis.shop.svc:6379", listName: NAME, listLength: "5"}}`,
		`{type: redis-streams, metadata: {address: "redis.shop.svc:6379", stream: NAME, consumerGroup: NAME, pendingEntriesCount: "25"}}`,
		`{type: postgresql, authenticationRef: {name: database}, metadata: {host: db.shop.svc, port: "5432", userName: app, dbName: shop, sslmode: disable, query: SELECT count(*) FROM NAME, targetQueryValue: "10"}}`,
		`{type: metrics-api, metadata: {url: "http://api.shop.svc/NAME", valueLocation: waiting, targetValue: "100"}}`,
		`{type: cron, metadata: {timezone: Europe/Paris, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "3"}}`,
		`{type: cpu, metricType: Utilization, metadata: {value: "80"}}`,
		`{type: memory, metricType: Utilization, metadata: {value: "80"}}`,
	}
	failing := []string{
		`{type: cron, metadata: {timezone: Europe/Pari, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "3"}}`,
		`{type: prometheus, metadata: {serverAddress: "http://prometheus.monitoring.svc:9090", threshold: "10"}}`,
		`{type: redis, metadata: {address: "redis.shop.svc:6379", listName: NAME, listLength: five}}`,
		`{type: cpu, metricType: Utilization, metadata: {value: 80}}`,
	}
	var input strings.Builder
	input.WriteString(`{apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {password: made-up}}
---
{apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, metadata: {name: database}, spec: {secretTargetRef: [{parameter: password, name: database, key: password}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: storage}, stringData: {connection: "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=bWFkZS11cA==;EndpointSuffix=storage.invalid"}}
---
{apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, metadata: {name: storage}, spec: {secretTargetRef: [{parameter: connection, name: storage, key: connection}]}}
`)
	for i, trigger := range slow {
		fmt.Fprintf(&input, "---\n{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: slow-%d}, spec: {scaleTargetRef: {name: slow-%[1]d}, triggers: [%s]}}\n", i, trigger)
	}
	for i := range count {
		trigger := sound[(i-i/5)%len(sound)]
		switch {
		case i == count/3 || i == 2*count/3:
			trigger = `{type: memory, metricType: AverageValue, metadata: {value: 512MB}}`
		case i%5 == 4:
			trigger = failing[i/5%len(failing)]
		}
		minimum := i % 2
		if strings.Contains(trigger, "metricType") {
			minimum = 1
		}
		fmt.Fprintf(&input, "---\n{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: app-%d}, spec: {scaleTargetRef: {name: app-%[1]d}, "+
			"minReplicaCount: %d, maxReplicaCount: 20, triggers: [%s]}}\n", i, minimum, strings.ReplaceAll(trigger, "NAME", fmt.Sprint("jobs_", i)))
	}
	return input.String()
}

func (s *bench) realisticMix(b *testing.B) {
	options, _ := s.warm(b, "process", s.pair)
	check := func(count int, load string, slow ...string) (time.Duration, int) {
		start, memory := time.Now(), watchMemory(largestCluster)
		results, _, err := e2e.Check(b.Context(), options, s.pair, e2e.Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(mixOf(count, slow)), Load: load})
		require.NoError(b, err)
		outcomes := map[matrix.Outcome]int{}
		for _, cell := range results.Cells {
			if strings.Contains(cell.Scenario, "slow-") {
				require.Contains(b, cell.Warnings, matrix.BackendUnreachable, "%s is %s: %s", cell.Scenario, cell.Outcome, cell.Message)
				continue
			}
			outcomes[cell.Outcome]++
			require.Equal(b, load == "" && cell.Outcome == matrix.Created, len(cell.Scaling) >= 5, "%s is %s: %s", cell.Scenario, cell.Outcome, cell.Message)
		}
		require.Equal(b, 2, outcomes[matrix.Crash], outcomes)
		require.InDelta(b, count*4/5, outcomes[matrix.Created], 2, outcomes)
		return time.Since(start), slices.Max(memory())
	}
	loaded, _ := check(100, "")
	s.row("check of a mix of 100 ÷ boot floor\t%.1f s\t%.2f\t15 or less", loaded.Seconds(), loaded.Seconds()/s.floor.Seconds())
	few, _ := check(100, "none")
	s.row("the same with --load none\t%.1f s\t%.2f\t5 or less", few.Seconds(), few.Seconds()/s.floor.Seconds())
	slow, _ := check(100, "", slowTriggers...)
	s.row("the mix of 100 with load, and 3 objects that wait for absent servers\t%.1f s\t%.2f\t", slow.Seconds(), slow.Seconds()/s.floor.Seconds())
	many, peak := check(1000, "none")
	s.row("time per object after the boot, at 1,000 ÷ at 100, without load\t%.1f s\t%.2f\t1.2 or less", many.Seconds(), (many-s.floor).Seconds()/10/(few-s.floor).Seconds())
	s.row("  peak memory\t%d MiB\t\t3072 or less", peak)
}
