package subject

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
)

// kafkaPartitions returns the partitions of the object's topics, as far as Strimzi's KafkaTopics in the input declare them.
func (t *try) kafkaPartitions() (partitions map[string]int) {
	for _, trigger := range t.object.Scalable().Spec.Triggers {
		for topic := range strings.SplitSeq(trigger.Metadata["topic"], ",") {
			topic = strings.TrimSpace(topic)
			declaring := lo.Filter(t.kafkaTopics, func(o *build.Object, _ int) bool {
				return cmp.Or(o.Texts("spec")["topicName"], o.Name) == topic && !t.BelongsElsewhere(o, t.object)
			})
			counts := lo.Uniq(lo.Map(build.Nearest(declaring, t.object.Bundle), func(o *build.Object, _ int) string { return o.Texts("spec")["partitions"] }))
			if count, err := strconv.Atoi(lo.FirstOrEmpty(counts)); err == nil && len(counts) == 1 && count > 0 {
				partitions = lo.Assign(partitions, map[string]int{topic: count})
			}
		}
	}
	return partitions
}
