package standin

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	// DefaultPartitions is KEDA's default maximum of replicas, and so caps no object that keeps that.
	DefaultPartitions = 100
	// maxPartitions keeps reads quick: an apache-kafka trigger sends two requests for each partition.
	maxPartitions = 1000
	// everyTopic is the key of Partitions for the topics that it does not name.
	everyTopic = ""
)

// Partitions holds the number of partitions by the name of a Kafka topic.
type Partitions map[string]int

// Of returns a topic's partitions, and whether the user has said so.
func (p Partitions) Of(topic string) (count int, isGiven bool) {
	count = cmp.Or(p[topic], p[everyTopic])
	return min(cmp.Or(count, DefaultPartitions), maxPartitions), count > 0
}

// ParsePartitions reads the values of --kafka-partitions.
func ParsePartitions(arguments []string) (Partitions, error) {
	partitions := Partitions{}
	for _, argument := range strings.Fields(strings.ReplaceAll(strings.Join(arguments, " "), ",", " ")) {
		topic, number, hasTopic := strings.Cut(argument, "=")
		if !hasTopic {
			topic, number = everyTopic, argument
		}
		count, err := strconv.Atoi(number)
		if err != nil || count < 1 || count > maxPartitions || hasTopic && topic == "" {
			return nil, fmt.Errorf("--kafka-partitions does not know %q; give a number from 1 to %d, or TOPIC=NUMBER", argument, maxPartitions)
		}
		partitions[topic] = count
	}
	return partitions, nil
}
