// Package network runs the stand-ins inside a cluster's private network. Each host name that a
// trigger uses resolves to a loopback address of its own, where the right protocol answers.
package network

import (
	"errors"
	"net"
	"net/netip"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/external"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/httpapi"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/kafka"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/monitoring"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/mysql"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/postgresql"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/rabbitmq"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/redis"
)

// protocols has monitoring before httpapi, which would take its address for a prometheus trigger.
var protocols = []standin.Protocol{
	external.Protocol{}, monitoring.Protocol{}, httpapi.Protocol{}, kafka.Protocol{}, mysql.Protocol{}, postgresql.Protocol{}, rabbitmq.Protocol{}, redis.Protocol{},
}

// planFor returns a trigger's protocol and plan. An error says why it has no stand-in.
func planFor(trigger standin.ResolvedTrigger) (standin.Protocol, standin.Plan, error) {
	if identity.NeedsMetadata(trigger) {
		return nil, standin.Plan{}, errors.New("its pod identity needs Azure's metadata service, which has no stand-in")
	}
	for _, protocol := range protocols {
		plan, serves := protocol.Plan(trigger)
		if !serves {
			continue
		}
		identity.AddTo(&plan, trigger)
		for _, addresses := range [][]string{plan.Addresses, plan.TokenServices} {
			for i, address := range addresses {
				addresses[i] = strings.ToLower(address)
				if err := checkAddress(address); err != nil {
					return nil, plan, err
				}
			}
		}
		return protocol, plan, nil
	}
	return nil, standin.Plan{}, errors.New("there is no stand-in for this type of trigger, or for these settings")
}

// PlanFor returns what a trigger needs. An error says why it can have no stand-in. If that is
// because of an address, the plan comes with it.
func PlanFor(trigger standin.ResolvedTrigger) (standin.Plan, error) {
	_, plan, err := planFor(trigger)
	return plan, err
}

// NumericHosts returns the IPv4 addresses, other than loopback, at which a trigger would need a stand-in.
func NumericHosts(trigger standin.ResolvedTrigger) (hosts []string) {
	plan, _ := PlanFor(trigger)
	for _, address := range plan.Addresses {
		host, _, _ := net.SplitHostPort(address)
		if ip, err := netip.ParseAddr(host); err == nil && ip.Is4() && !ip.IsLoopback() && !ip.IsUnspecified() {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// checkAddress lets only names through, so that no address but loopback is ever bound.
func checkAddress(address string) error {
	if _, canDial := standin.ParseAddress(address); !canDial {
		return errors.New("its address is not a host and a port")
	}
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	switch {
	case strings.EqualFold(host, "localhost") || ip.IsLoopback():
		return errors.New("its address is on loopback, where KEDA's own pod has no such server")
	case err == nil:
		return errors.New("its address is a number; only a host name gets a stand-in")
	}
	return nil
}
