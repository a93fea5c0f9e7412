package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

func absent(name string, parameters ...string) trace.Credential {
	return trace.Credential{Name: name, Parameters: parameters}
}

func TestLacksCredential(t *testing.T) {
	authentication := absent(`TriggerAuthentication "login"`, trace.AnyParameter)
	password := absent(`Secret "db"`, "password")
	connection := absent(`the value of the variable "DSN"`, "connection")
	identity := absent(`access to the podIdentity of TriggerAuthentication "cloud"`, trace.Identity)
	const noHost = `error parsing rabbitmq metadata: missing required parameter "host" in [triggerMetadata authParams resolvedEnv]`

	for _, c := range []struct {
		message string
		missing trace.Credential
		want    bool
	}{
		{noHost, authentication, true},
		{noHost, password, false},
		{`Head "http:///_up": http: no Host in request URL`, connection, true},
		{`error parsing kafka metadata: err SASL mode  given`, absent(`Secret "kafka"`, "sasl"), true},
		{`error parsing kafka metadata: err SASL mode scram given`, password, false},
		{`error parsing metric API metadata: no url given in metadata`, authentication, false},
		{`missing required parameter "organizationURL" in [authParams]` + "\nfailed to extract organization name from organizationURL", authentication, true},
		{noHost, identity, false},
		{noHost + "\nunknown host URL scheme ``", authentication, true},
		{noHost + "\n" + `missing required parameter "queueName" in [triggerMetadata]`, authentication, false},
		{noHost + "\n" + `unable to set param "value" value "ten": invalid syntax`, authentication, false},
		{`missing required parameter "consumerGroup" in [triggerMetadata resolvedEnv]`, authentication, false},
		{`missing required parameter "consumerGroup" in [triggerMetadata resolvedEnv]`, absent("a variable", "consumerGroup"), true},
		{`error parsing kafka metadata: no consumer group given`, absent("a variable", "consumerGroup"), true},
		{`error parsing kafka metadata: no consumer group given`, authentication, false},
		{`error parsing kafka metadata: no password given`, password, true},
		{`error parsing postgreSQL metadata: no host given`, connection, true},
		{`error parsing postgreSQL metadata: no host given`, password, false},
		{`error establishing postgreSQL connection: no query given`, connection, false},
		{`error parsing prometheus metadata: no serverAddress given`, authentication, false},
		{`error parsing SQS queue metadata: awsAccessKeyID not found`, authentication, true},
		{`error parsing SQS queue metadata: no queueURL given`, authentication, false},
		{`error parsing cron metadata: no timezone specified. map[password:x]`, authentication, false},
		{`google: could not find default credentials`, identity, true},
		{`google: could not find default credentials`, password, false},
		{`pod identity gcp not supported for azure storage queues`, identity, false},
		{`Secret "db" not found`, password, true},
		{`Secret "other" not found`, password, false},
		{`deployments.apps "user-tokens" not found`, authentication, false},
		{`HorizontalPodAutoscaler.autoscaling "a" is invalid: spec.metrics[0]: user name is required`, authentication, false},
		{``, authentication, false},
	} {
		assert.Equal(t, c.want, lacksCredential(c.message, []trace.Credential{c.missing}), "%s\nlacking %s", c.message, c.missing)
		assert.False(t, lacksCredential(c.message, nil), c.message)
	}
}
