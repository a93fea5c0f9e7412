package kafka

import "github.com/twmb/franz-go/pkg/kmsg"

// nodeID is the same on all stand-ins, so that a client may mix the answers of its bootstrap servers.
const nodeID = 1

// apiVersions stops short of the versions that name a topic by its ID alone.
func apiVersions(request *kmsg.ApiVersionsRequest) kmsg.Response {
	return &kmsg.ApiVersionsResponse{
		Version:                request.Version,
		FinalizedFeaturesEpoch: -1,
		ApiKeys: []kmsg.ApiVersionsResponseApiKey{
			{ApiKey: kmsg.ListOffsets.Int16(), MaxVersion: 8},
			{ApiKey: kmsg.Metadata.Int16(), MaxVersion: 11},
			{ApiKey: kmsg.OffsetFetch.Int16(), MaxVersion: 9},
			{ApiKey: kmsg.FindCoordinator.Int16(), MaxVersion: 4},
			{ApiKey: kmsg.DescribeGroups.Int16(), MaxVersion: 5},
			{ApiKey: kmsg.SASLHandshake.Int16(), MaxVersion: 1},
			{ApiKey: kmsg.ApiVersions.Int16(), MaxVersion: 4},
			{ApiKey: kmsg.SASLAuthenticate.Int16(), MaxVersion: 2},
		},
	}
}

// metadata says that every topic that is asked for exists.
func (b *broker) metadata(request *kmsg.MetadataRequest) kmsg.Response {
	var names []string
	for _, topic := range request.Topics {
		if topic.Topic != nil {
			names = append(names, *topic.Topic)
		}
	}
	if len(names) == 0 {
		names = b.listedTopics()
	}
	response := &kmsg.MetadataResponse{
		Version:      request.Version,
		ClusterID:    new("keda-compat"),
		ControllerID: nodeID,
		Brokers:      []kmsg.MetadataResponseBroker{{NodeID: nodeID, Host: b.address.Addr().String(), Port: int32(b.address.Port())}},
	}
	replicas := []int32{nodeID}
	for _, name := range names {
		partitions := make([]kmsg.MetadataResponseTopicPartition, b.partitionsOf(name))
		for i := range partitions {
			partitions[i] = kmsg.MetadataResponseTopicPartition{Partition: int32(i), Leader: nodeID, Replicas: replicas, ISR: replicas}
		}
		response.Topics = append(response.Topics, kmsg.MetadataResponseTopic{Topic: &name, Partitions: partitions})
	}
	return response
}

// findCoordinator fills in the fields of all versions. Only those of the request's are sent.
func (b *broker) findCoordinator(request *kmsg.FindCoordinatorRequest) kmsg.Response {
	host := b.address.Addr().String()
	port := int32(b.address.Port())
	response := &kmsg.FindCoordinatorResponse{Version: request.Version, NodeID: nodeID, Host: host, Port: port}
	for _, key := range request.CoordinatorKeys {
		response.Coordinators = append(response.Coordinators, kmsg.FindCoordinatorResponseCoordinator{Key: key, NodeID: nodeID, Host: host, Port: port})
	}
	return response
}

// describeGroups gives each group a member: without a topic, apache-kafka fails on an empty one.
func describeGroups(request *kmsg.DescribeGroupsRequest) kmsg.Response {
	response := &kmsg.DescribeGroupsResponse{Version: request.Version}
	for _, group := range request.Groups {
		response.Groups = append(response.Groups, kmsg.DescribeGroupsResponseGroup{
			Group:        group,
			State:        "Stable",
			ProtocolType: "consumer",
			Protocol:     "range",
			Members:      []kmsg.DescribeGroupsResponseGroupMember{{MemberID: "consumer-1", ClientID: "consumer"}},
		})
	}
	return response
}
