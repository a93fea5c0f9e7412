// Package redis stands in for a Redis server, a cluster of one node, and a sentinel that names itself as the master.
package redis

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	wanted, known := targetOf(trigger)
	found := addresses(trigger.Parameters)
	if !known || len(found) == 0 {
		return standin.Plan{}, false
	}
	return standin.Plan{Addresses: found, Subject: wanted.subject(), CountsConsumers: wanted.group != "" && !scalesOnLag(trigger)}, true
}

// scalesOnLag is false for a consumer group's trigger that counts pending entries.
func scalesOnLag(trigger standin.ResolvedTrigger) bool {
	lagCount := strings.TrimSpace(trigger.Parameters["lagCount"])
	return lagCount != "" && lagCount != "0"
}

type keyKind string

const (
	list   keyKind = "list"
	stream keyKind = "stream"
)

// target is what a trigger measures: a list, a stream, or one consumer group of a stream.
type target struct {
	kind     keyKind
	key      string
	group    string
	database int
}

func targetOf(trigger standin.ResolvedTrigger) (target, bool) {
	parameters := trigger.Parameters
	var wanted target
	switch trigger.Type {
	case "redis", "redis-cluster", "redis-sentinel":
		wanted = target{kind: list, key: parameters["listName"]}
	case "redis-streams", "redis-cluster-streams", "redis-sentinel-streams":
		wanted = target{kind: stream, key: parameters["stream"], group: parameters["consumerGroup"]}
	default:
		return target{}, false
	}
	// A cluster has only database 0, and KEDA ignores the index there.
	index, err := strconv.Atoi(strings.TrimSpace(parameters["databaseIndex"]))
	if err == nil && index > 0 && !strings.HasPrefix(trigger.Type, "redis-cluster") {
		wanted.database = index
	}
	return wanted, true
}

func (t target) String() string {
	text := fmt.Sprintf("%s %s in database %d", t.kind, t.key, t.database)
	if t.group != "" {
		return fmt.Sprintf("group %s of %s", t.group, text)
	}
	return text
}

// subject is the same whether or not a release trims the names before it sends them.
func (t target) subject() string {
	t.key = strings.TrimSpace(t.key)
	t.group = strings.TrimSpace(t.group)
	return t.String()
}

// addresses takes every spelling, because releases differ in which they accept and prefer.
// The client has no default port, so an address without one leads nowhere.
func addresses(parameters map[string]string) []string {
	named := values(parameters, "address", "addresses")
	hosts := values(parameters, "host", "hosts")
	ports := values(parameters, "port", "ports")
	for index := range min(len(hosts), len(ports)) {
		named = append(named, net.JoinHostPort(hosts[index], ports[index]))
	}
	var found []string
	for _, written := range named {
		address, canDial := standin.ParseAddress(written)
		if canDial && !slices.Contains(found, address) {
			found = append(found, address)
		}
	}
	return found
}

func values(parameters map[string]string, names ...string) []string {
	var found []string
	for _, name := range names {
		if parameters[name] == "" {
			continue
		}
		for value := range strings.SplitSeq(parameters[name], ",") {
			found = append(found, strings.TrimSpace(value))
		}
	}
	return found
}
