// Package postgresql stands in for a PostgreSQL server on which every query gives one row with the load.
package postgresql

import (
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	if trigger.Type != "postgresql" {
		return standin.Plan{}, false
	}
	addresses := settingsOf(trigger.Parameters).addresses()
	if len(addresses) == 0 {
		return standin.Plan{}, false
	}
	return standin.Plan{Addresses: addresses, Subject: standin.OneLine(trigger.Parameters["query"])}, true
}
