package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnreachableKnowsAServerThatDoesNotAnswer(t *testing.T) {
	for _, message := range []string{
		`error establishing postgreSQL connection: dial tcp 10.0.0.5:5432: connect: network is unreachable`,
		`connection to redis failed: dial tcp [::1]:6379: connect: connection refused`,
		`dial tcp: lookup mq.shop.svc on 10.96.0.10:53: no such host`,
		`dial tcp: lookup db.example on [::1]:53: read udp [::1]:40112->[::1]:53: read: connection refused`,
		`error creating kafka client: kafka: client has run out of available brokers to talk to (Is your cluster reachable?)`,
		`failed to ping mongoDB, because of server selection error: context deadline exceeded, current topology: { Type: Unknown }`,
		`rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing"`,
		`Get "https://vault.example/v1/auth/token/lookup-self": context deadline exceeded`,
		`adal: Failed to execute the refresh request. Error = 'Get "http://identity.example/token": dial tcp 192.0.2.1:80: i/o timeout'`,
		"error parsing azure Pipelines metadata: agent pool with id `1` not found",
		`failed reaching server: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:7233: connect: connection refused"`,
		`no metric specs returned from scalers for ScaledObject shop/orders`,
	} {
		assert.True(t, unreachable(message), message)
	}
}

func TestUnreachableLeavesFaultsOfTheObject(t *testing.T) {
	for _, message := range []string{
		``,
		`error parsing rabbitmq metadata: unable to parse timeout: strconv.Atoi: parsing "soon": invalid syntax`,
		`unable to set param "threshold" value "dial tcp 10.0.0.1:80: connect: connection refused": invalid`,
		`no timezone specified. map[note:server selection error start:0 6 * * *]`,
		`connection to redis failed: dial tcp: address redis.shop: missing port in address`,
		`dial tcp: lookup tcp/http-alt2: unknown port`,
		`HorizontalPodAutoscaler.autoscaling "a" is invalid: metadata.labels: Invalid value: server selection error`,
		`failed calling webhook "vscaledobject.kb.io": dial tcp 127.0.0.1:9443: connect: connection refused`,
	} {
		assert.False(t, unreachable(message), message)
	}
}
