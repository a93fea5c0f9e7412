package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/disguise"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/httpapi"
)

func TestDisguisedConnectionStringsLeadToAStandIn(t *testing.T) {
	for address, written := range map[string]standin.ResolvedTrigger{
		`^\w{4}\.queue\.core\.windows\.net:443$`: storageQueue(storageAccount + ";DefaultEndpointsProtocol=https;EndpointSuffix=core.windows.net"),
		`^\w{7}:\d{5}$`:                          storageQueue(storageAccount + ";QueueEndpoint=http://azurite:10001/shop"),
		`^\w{4}\.servicebus\.windows\.net:443$`:  bus("queueName", "jobs"),
	} {
		secret := disguise.Secret{Place: "connection", Value: written.Parameters["connection"]}
		written.Parameters["connection"] = disguise.All([]disguise.Secret{secret})[0]
		plan, served := httpapi.Protocol{}.Plan(written)
		require.True(t, served, written)
		assert.Regexp(t, address, plan.Addresses[0])
		assert.NotContains(t, plan.Addresses[0], "shop")
	}
}
