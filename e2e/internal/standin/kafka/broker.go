package kafka

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xdg-go/scram"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// broker is the state that all connections share.
type broker struct {
	host      standin.Host
	address   netip.AddrPort
	passwords passwords
	// needsLogin is set for a port of Amazon's that takes only IAM, which a KEDA that is too old does not try.
	needsLogin atomic.Bool

	lock sync.Mutex
	// listed has only the topics that some trigger looks for in the list, since every client fetches it whole.
	listed   map[string]bool
	subjects map[string]lagShape
	// partitions holds those of the topics that triggers name.
	partitions standin.Partitions
}

// Start implements standin.Protocol.
func (Protocol) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	address, err := netip.ParseAddrPort(listener.Addr().String())
	if err != nil {
		return nil, fmt.Errorf("finding the address of a Kafka broker: %w", err)
	}
	b := &broker{
		host:       host,
		address:    address,
		passwords:  passwords{known: map[password]scram.StoredCredentials{}},
		listed:     map[string]bool{},
		subjects:   map[string]lagShape{},
		partitions: standin.Partitions{},
	}
	go standin.ServeEach(standin.PlainOrTLS(listener, host.TLS()), b.serve)
	return b, nil
}

// Expect implements standin.Server.
func (b *broker) Expect(trigger standin.ResolvedTrigger) error {
	wanted, ok := parse(trigger)
	if !ok {
		return errors.New("the Kafka stand-in cannot serve this trigger")
	}
	err := b.passwords.learn(trigger.Parameters)
	if err != nil {
		return err
	}

	b.lock.Lock()
	defer b.lock.Unlock()
	name := subject(wanted.group, wanted.topics)
	shape := b.subjects[name]
	shape.moving = shape.moving || wanted.needsProgress
	shape.spread = shape.spread || wanted.needsSpread
	if shape.moving && shape.spread {
		return errors.New("the Kafka stand-in cannot serve one group and topic both with excludePersistentLag and with a limit on partitions")
	}
	b.subjects[name] = shape
	if wanted.usesIAM {
		b.needsLogin.Store(true)
	}
	for _, topic := range wanted.topics {
		b.partitions[topic], _ = trigger.Partitions.Of(topic)
		if wanted.needsListing {
			b.listed[topic] = true
		}
	}
	return nil
}

func (b *broker) partitionsOf(topic string) int {
	b.lock.Lock()
	defer b.lock.Unlock()
	count, _ := b.partitions.Of(topic)
	return count
}

func (b *broker) listedTopics() []string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return slices.Sorted(maps.Keys(b.listed))
}
