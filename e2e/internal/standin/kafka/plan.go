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
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

const (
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
	plan := standin.Plan{Addresses: wanted.addresses, Subject: subject(wanted.group, wanted.topics), Needs: map[string]string{}, CountsConsumers: wanted.needsProgress}
	for _, topic := range wanted.topics {
		count, isGiven := trigger.Partitions.Of(topic)
		plan.Needs["partitions of "+topic] = strconv.Itoa(count)
		text := fmt.Sprintf("%d partitions for the Kafka topic %s, all with committed offsets", count, topic)
		if !isGiven {
			text = fmt.Sprintf("%d partitions for each Kafka topic, all with committed offsets", count)
		}
		plan.Supplied = append(plan.Supplied, text)
	}
	plan.Supplied = lo.Uniq(plan.Supplied)
	if wanted.needsProgress {
		plan.Supplied = append(plan.Supplied, "Kafka consumers that are never stuck while they run")
	}
	return plan, true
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
	// usesIAM says that it logs in with an AWS role or key.
	usesIAM bool
	// needsSpread says that it needs lag on all the partitions that it asks for.
	needsSpread bool
}

func parse(trigger standin.ResolvedTrigger) (consumer, bool) {
	apache := trigger.Type == "apache-kafka"
	if !apache && trigger.Type != "kafka" {
		return consumer{}, false
	}
	parameters := trigger.Parameters
	sasl := strings.TrimSpace(parameters["sasl"])
	usesIAM := (sasl == "aws_msk_iam" || sasl == "oauthbearer" && parameters["saslTokenProvider"] == "aws_msk_iam") && identity.HasAWSCredentials(parameters)
	if !usesIAM && !slices.Contains([]string{"", "none", "plaintext", "scram_sha256", "scram_sha512"}, sasl) {
		return consumer{}, false
	}
	wanted := consumer{
		addresses:     addresses(parameters["bootstrapServers"], apache),
		group:         parameters["consumerGroup"],
		topics:        topics(parameters["topic"], apache),
		needsListing:  apache,
		usesIAM:       usesIAM,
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
		count, _ := trigger.Partitions.Of(wanted.topics[0])
		if err != nil || partition >= count {
			return consumer{}, false
		}
		// So few partitions may be left that the lag has nowhere to move.
		wanted.needsSpread = true
	}
	// The lag of a single partition has nowhere to move either.
	if count, _ := trigger.Partitions.Of(wanted.topics[0]); wanted.needsProgress && (wanted.needsSpread || count == 1) {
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
