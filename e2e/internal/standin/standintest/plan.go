package standintest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// AssertAddresses checks where a protocol would serve a trigger; nil means nowhere. The same
// parameters must mean nothing to it in a kafka trigger.
func AssertAddresses(t *testing.T, protocol standin.Protocol, trigger standin.ResolvedTrigger, want []string) {
	t.Helper()
	plan, served := protocol.Plan(trigger)
	assert.Equal(t, want != nil, served)
	assert.Equal(t, want, plan.Addresses)
	trigger.Type = "kafka"
	_, served = protocol.Plan(trigger)
	assert.False(t, served)
}
