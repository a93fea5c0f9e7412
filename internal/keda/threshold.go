package keda

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// These are the types of an HPA's target.
const (
	AverageValue = "AverageValue"
	Utilization  = "Utilization"
	// TotalValue is what Kubernetes calls Value: the metric is not divided by the replicas.
	TotalValue = "Value"
)

// Threshold is what a trigger, or a formula, asks for. It tells which loads are worth trying, and
// is never used to work out a count.
type Threshold struct {
	// Target is 0 if it is not known. Activation is the value above which KEDA leaves zero.
	Target, Activation float64
	MetricType         string
}

// targetKeys names the keys that can hold a type's target, the first of which counts, and the target without any.
type targetKeys struct {
	keys      []string
	byDefault float64
}

func targetKeysOf(triggerType string) targetKeys {
	switch triggerType {
	case "prometheus", "loki":
		return targetKeys{keys: []string{"threshold"}}
	case "redis", "redis-cluster", "redis-sentinel":
		return targetKeys{[]string{"listLength"}, 5}
	case "redis-streams", "redis-cluster-streams", "redis-sentinel-streams":
		return targetKeys{[]string{"lagCount", "pendingEntriesCount", "streamLength"}, 5}
	case "postgresql":
		return targetKeys{keys: []string{"targetQueryValue"}}
	case "mysql", "datadog", "metrics-api":
		return targetKeys{keys: []string{"targetValue", "queryValue"}}
	case "rabbitmq":
		return targetKeys{[]string{"value", "queueLength"}, 20}
	case "kafka", "apache-kafka", "nats-jetstream":
		return targetKeys{[]string{"lagThreshold"}, 10}
	case "aws-sqs-queue", "azure-queue", "azure-servicebus":
		return targetKeys{[]string{"queueLength", "messageCount"}, 5}
	case "aws-cloudwatch":
		return targetKeys{keys: []string{"targetMetricValue"}}
	case "gcp-pubsub":
		return targetKeys{[]string{"value", "subscriptionSize"}, 10}
	case "azure-pipelines", "github-runner", "selenium-grid":
		return targetKeys{[]string{"targetPipelinesQueueLength", "targetWorkflowQueueLength", "nodeMaxSessions"}, 1}
	// Their server chooses the target, and the stand-in chooses this.
	case "external", "external-push":
		return targetKeys{byDefault: 10}
	}
	return targetKeys{keys: []string{"value"}}
}

// ThresholdOf returns that of the trigger at an index, or the formula's if the trigger is part of one.
func (s Scalable) ThresholdOf(index int) Threshold {
	trigger := s.Spec.Triggers[index]
	if formula := s.Spec.Advanced.ScalingModifiers; formula.Formula != "" && IsReadByKEDA(trigger.Type) {
		return Threshold{numberIn(formula.Target), numberIn(formula.ActivationTarget), cmp.Or(formula.MetricType, AverageValue)}
	}
	threshold := Threshold{MetricType: cmp.Or(trigger.MetricType, AverageValue)}
	if !IsReadByKEDA(trigger.Type) {
		threshold.MetricType = cmp.Or(trigger.MetricType, trigger.Metadata["type"])
	}
	where := targetKeysOf(trigger.Type)
	for _, key := range where.keys {
		threshold.Target = cmp.Or(threshold.Target, numberIn(trigger.Metadata[key]))
	}
	threshold.Target = cmp.Or(threshold.Target, where.byDefault)
	for _, key := range slices.Sorted(maps.Keys(trigger.Metadata)) {
		if strings.HasPrefix(key, "activation") {
			threshold.Activation = cmp.Or(threshold.Activation, numberIn(trigger.Metadata[key]))
		}
	}
	return threshold
}

// numberIn is 0 for a text that is no positive number or quantity.
func numberIn(text string) float64 {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		quantity, _ := resource.ParseQuantity(text) // After an error it is zero.
		number = quantity.AsApproximateFloat64()
	}
	// This also holds for no NaN.
	if number > 0 {
		return number
	}
	return 0
}
