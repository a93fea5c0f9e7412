package kafka

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const (
	// endOffset is where every partition ends, at any load. The lag is all in the committed offsets,
	// which come in one answer: so it adds up even if the load changes in the middle of a read.
	endOffset = int64(1) << 40
	// earliest is the timestamp that asks where a partition starts.
	earliest = -2
	// firstBatchedFetch is the first version of OffsetFetch that holds a list of groups.
	firstBatchedFetch = 8
)

// lagShape is how the lag of one subject lies on its partitions. Unless it is moving, it is even.
type lagShape struct {
	// moving puts all of it on the next partition at each read, so that excludePersistentLag drops none.
	moving bool
	// spread says that a trigger relies on its being even.
	spread bool
	reads  int
}

// share is the part of the load that one of count partitions has.
func (s lagShape) share(load, index, count int) int {
	switch {
	case s.moving && index == s.reads%count:
		return load
	case s.moving:
		return 0
	case index < load%count:
		return load/count + 1
	default:
		return load / count
	}
}

func (b *broker) nextShape(subject string) lagShape {
	b.lock.Lock()
	defer b.lock.Unlock()
	shape := b.subjects[subject]
	// Offsets move only while a consumer commits them.
	if b.host.Consumers(subject).AreRunning() {
		shape.reads++
	}
	b.subjects[subject] = shape
	return shape
}

func listOffsets(request *kmsg.ListOffsetsRequest) kmsg.Response {
	response := &kmsg.ListOffsetsResponse{Version: request.Version}
	for _, asked := range request.Topics {
		topic := kmsg.ListOffsetsResponseTopic{Topic: asked.Topic}
		for _, partition := range asked.Partitions {
			offset := endOffset
			if partition.Timestamp == earliest {
				offset = 0
			}
			topic.Partitions = append(topic.Partitions, kmsg.ListOffsetsResponseTopicPartition{
				Partition:       partition.Partition,
				Timestamp:       -1,
				Offset:          offset,
				OldStyleOffsets: []int64{offset},
			})
		}
		response.Topics = append(response.Topics, topic)
	}
	return response
}

func (b *broker) offsetFetch(request *kmsg.OffsetFetchRequest) kmsg.Response {
	response := &kmsg.OffsetFetchResponse{Version: request.Version}
	if request.Version < firstBatchedFetch {
		response.Topics = b.committed(request.Group, request.Topics)
	}
	for _, group := range request.Groups {
		response.Groups = append(response.Groups, b.committedInBatch(group))
	}
	return response
}

// committedInBatch is committed in the types of the newer versions.
func (b *broker) committedInBatch(request kmsg.OffsetFetchRequestGroup) kmsg.OffsetFetchResponseGroup {
	var asked []kmsg.OffsetFetchRequestTopic
	for _, topic := range request.Topics {
		asked = append(asked, kmsg.OffsetFetchRequestTopic{Topic: topic.Topic, Partitions: topic.Partitions})
	}
	group := kmsg.OffsetFetchResponseGroup{Group: request.Group}
	for _, answered := range b.committed(request.Group, asked) {
		topic := kmsg.OffsetFetchResponseGroupTopic{Topic: answered.Topic}
		for _, partition := range answered.Partitions {
			topic.Partitions = append(topic.Partitions, kmsg.OffsetFetchResponseGroupTopicPartition(partition))
		}
		group.Topics = append(group.Topics, topic)
	}
	return group
}

// committed shares the load among just the partitions that are asked for, whichever topics they are of.
func (b *broker) committed(group string, asked []kmsg.OffsetFetchRequestTopic) []kmsg.OffsetFetchResponseTopic {
	if len(asked) == 0 {
		// KEDA only wants to know the group's topics, and asks again for their offsets.
		partitions := []kmsg.OffsetFetchResponseTopicPartition{commit(0, 0)}
		return []kmsg.OffsetFetchResponseTopic{{Topic: madeUpTopic, Partitions: partitions}}
	}
	// apache-kafka lists topics in a new order at each read, which could leave moving lag where it was.
	slices.SortFunc(asked, func(a, b kmsg.OffsetFetchRequestTopic) int { return strings.Compare(a.Topic, b.Topic) })
	var names []string
	count := 0
	for _, topic := range asked {
		// apache-kafka also names the topics that it does not watch, with no partitions.
		if len(topic.Partitions) > 0 {
			names = append(names, topic.Topic)
			count += len(topic.Partitions)
		}
	}
	if count == 0 {
		return nil
	}
	name := subject(group, names)
	text := "lag " + name
	if all := lo.SumBy(names, b.partitionsOf); count < all {
		text += fmt.Sprintf(" on %d of %d partitions", count, all)
	}
	b.host.Record(name, text)

	load := b.host.Load(name)
	shape := b.nextShape(name)
	var topics []kmsg.OffsetFetchResponseTopic
	index := 0
	for _, topic := range asked {
		answered := kmsg.OffsetFetchResponseTopic{Topic: topic.Topic}
		for _, partition := range topic.Partitions {
			answered.Partitions = append(answered.Partitions, commit(partition, shape.share(load, index, count)))
			index++
		}
		topics = append(topics, answered)
	}
	return topics
}

func commit(partition int32, lag int) kmsg.OffsetFetchResponseTopicPartition {
	return kmsg.OffsetFetchResponseTopicPartition{Partition: partition, Offset: endOffset - int64(lag), Metadata: new("")}
}
