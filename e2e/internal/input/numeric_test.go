package input

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/internal/keda"
)

func TestANumericAddressGetsAName(t *testing.T) {
	s := mustRead(t, scaledObject("name: a", "name: app",
		`{type: prometheus, metadata: {serverAddress: "http://192.0.2.1:9090", query: 'up{instance="192.0.2.10"}'}}`)).Subjects()[0]
	assert.Equal(t, map[string]string{"serverAddress": "http://ip-192-0-2-1.made-up.test:9090", "query": `up{instance="192.0.2.10"}`}, madeUpTrigger(t, s).Parameters)
	assert.Equal(t, []string{"the host of trigger 1, as a name in place of its number"}, s.MadeUp.Supplied)
	assert.Contains(t, string(s.Scenario.Steps[len(s.Scenario.Steps)-1].Apply.JSON), "192.0.2.1:9090", "the object as written stays")
}

func TestANumericAddressInASecretGetsAName(t *testing.T) {
	secret := object("v1", "Secret", "name: vault", "data: {address: "+base64.StdEncoding.EncodeToString([]byte("192.0.2.1:6379"))+"}")
	plan, err := network.PlanFor(madeUpTrigger(t, mustRead(t, authenticated(keda.TriggerAuthentication, "type: redis", "address"), secret).Subjects()[0]))
	require.NoError(t, err)
	assert.Regexp(t, `^ip-198-[\d-]+\.made-up\.test:\d+$`, plan.Addresses[0], "the name is that of its disguise")
}

func TestLoopbackAndNamesStayAsWritten(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "0.0.0.0", "192.0.2.1.example"} {
		s := mustRead(t, scaledObject("name: a", "name: app", `{type: prometheus, metadata: {serverAddress: "http://`+host+`", query: up}}`)).Subjects()[0]
		assert.Nil(t, s.MadeUp, host)
	}
}
