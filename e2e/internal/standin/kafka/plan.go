// Package kafka stands in for a Kafka cluster of one broker, on which every consumer group lags by the load.
//
// It uses franz-go's messages but not its fake broker, kfake. That one demands SASL of all clients or
// of none, and lacks the first version of the SASL handshake, which older releases of KEDA send.
package kafka

import (
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

const (
	// partitionCount caps the replicas, so it is KEDA's default maximum. More would be slow: an
	// apache-kafka trigger sends two requests for each partition.
	partitionCount = 100
	// madeUpTopic is what a group consumes if its trigger names no topic.
	madeUpTopic = "keda-compat-topic"
	defaultPort = "9092"
)

var (
	legalTopic = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)
	number     = regexp.MustCompile(`[0-9]+`)
)

// Protocol serves the triggers kafka and apache-kafka.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	wanted, ok := parse(trigger)
	if !ok {
		return standin.Plan{}, false
	}
	supplied := []string{fmt.Sprintf("%d partitions for each Kafka topic, all with committed offsets", partitionCount)}
	if wanted.needsProgress {
		supplied = append(supplied, "Kafka consumers that are never stuck")
	}
	return standin.Plan{Addresses: wanted.addresses, Subject: subject(wanted.group, wanted.topics), Supplied: supplied}, true
}

// consumer is what a trigger watches.
type consumer struct {
	addresses []string
	group     string
	topics    []string
	// needsListing says that the trigger finds its topics in the list of all, and does not ask for them by name.
	needsListing bool
	// needsProgress says that it ignores a partition whose offset is the same as at its last read.
	needsProgress bool
	// needsSpread says that it needs lag on all the partitions that it asks for.
	needsSpread bool
}

func parse(trigger standin.ResolvedTrigger) (consumer, bool) {
	apache := trigger.Type == "apache-kafka"
	if !apache && trigger.Type != "kafka" {
		return consumer{}, false
	}
	parameters := trigger.Parameters
	if !slices.Contains([]string{"", "none", "plaintext", "scram_sha256", "scram_sha512"}, strings.TrimSpace(parameters["sasl"])) {
		return consumer{}, false
	}
	wanted := consumer{
		addresses:     addresses(parameters["bootstrapServers"], apache),
		group:         parameters["consumerGroup"],
		topics:        topics(parameters["topic"], apache),
		needsListing:  apache,
		needsProgress: isTrue(parameters["excludePersistentLag"]),
		needsSpread:   isTrue(parameters["limitToPartitionsWithLag"]),
	}
	for _, topic := range wanted.topics {
		if !legalTopic.MatchString(topic) {
			return consumer{}, false
		}
	}
	for _, digits := range number.FindAllString(parameters["partitionLimitation"], -1) {
		partition, err := strconv.Atoi(digits)
		if err != nil || partition >= partitionCount {
			return consumer{}, false
		}
		// So few partitions may be left that the lag has nowhere to move.
		wanted.needsSpread = true
	}
	if wanted.needsProgress && wanted.needsSpread {
		return consumer{}, false
	}
	return wanted, wanted.group != "" && len(wanted.addresses) > 0
}

// addresses leaves out what KEDA cannot dial. Only the client of apache-kafka has a default port.
func addresses(servers string, apache bool) []string {
	var found []string
	for server := range strings.SplitSeq(servers, ",") {
		server = strings.TrimSpace(server)
		if apache && !strings.Contains(server, ":") {
			server = net.JoinHostPort(server, defaultPort)
		}
		if address, canDial := standin.ParseAddress(server); canDial {
			found = append(found, address)
		}
	}
	return lo.Uniq(found)
}

func topics(parameter string, apache bool) []string {
	if parameter == "" {
		return []string{madeUpTopic}
	}
	if !apache {
		return []string{parameter}
	}
	var names []string
	for name := range strings.SplitSeq(parameter, ",") {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func isTrue(parameter string) bool {
	value, err := strconv.ParseBool(parameter)
	return err == nil && value
}

// subject is the same for a trigger and for its requests. Without a topic, apache-kafka asks about
// all that the broker lists, so the others say nothing about the trigger.
func subject(group string, topics []string) string {
	if slices.Contains(topics, madeUpTopic) {
		return "group=" + group
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(topics)))
	return "group=" + group + " topic=" + strings.Join(sorted, ",")
}
