// Package postgresql stands in for a PostgreSQL server on which every query gives one row with the load.
package postgresql

import (
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.Trigger) (standin.Plan, bool) {
	if trigger.Type != "postgresql" {
		return standin.Plan{}, false
	}
	addresses := settingsOf(trigger.Parameters).addresses()
	if len(addresses) == 0 {
		return standin.Plan{}, false
	}
	return standin.Plan{Addresses: addresses, Subject: oneLine(trigger.Parameters["query"])}, true
}

// oneLine makes a query the same whether or not a release trims it.
func oneLine(query string) string {
	return strings.Join(strings.Fields(query), " ")
}
