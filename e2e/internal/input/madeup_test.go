package input

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// madeUpTrigger returns a subject's first trigger as KEDA sees it with the made-up values.
func madeUpTrigger(t *testing.T, s subject.Subject) standin.ResolvedTrigger {
	t.Helper()
	require.NotNil(t, s.MadeUp)
	filled := *s.Scenario
	filled.Steps = s.MadeUp.Steps
	return standin.TriggersOf(&filled)[0]
}

// authenticated is an object whose trigger takes each parameter from the Secret "vault".
func authenticated(kind, trigger string, parameters ...string) string {
	var refs []string
	for _, parameter := range parameters {
		refs = append(refs, "{parameter: "+parameter+", name: vault, key: "+parameter+"}")
	}
	return join(scaledObject("name: a", "name: app", "{authenticationRef: {name: auth, kind: "+kind+"}, "+trigger+"}"),
		object(keda.APIVersion, kind, "name: auth", "spec: {secretTargetRef: ["+strings.Join(refs, ", ")+"]}"))
}

func TestMadeUpValuesLeadToAStandIn(t *testing.T) {
	for _, test := range []struct{ trigger, parameters, address string }{
		{"type: postgresql", "connection", "postgresql.made-up.test:5432"},
		{"type: postgresql, metadata: {host: db.corp}", "port password", "db.corp:5432"},
		{"type: mysql", "connectionString", "mysql.made-up.test:3306"},
		{"type: redis", "host port password", "redis.made-up.test:6379"},
		{"type: redis-cluster, metadata: {addressesFromEnv: REDIS}", "", "redis.made-up.test:6379"},
		{"type: kafka, metadata: {bootstrapServersFromEnv: KAFKA, consumerGroup: g}", "sasl username password", "kafka.made-up.test:9092"},
		{"type: rabbitmq, metadata: {queueName: q}", "host tls", "rabbitmq.made-up.test:5672"},
		{"type: rabbitmq, metadata: {queueName: q, protocol: http}", "host", "rabbitmq.made-up.test:80"},
		{"type: rabbitmq, metadata: {queueName: q, mode: MessageRate}", "protocol host", "rabbitmq.made-up.test:80"},
		{"type: nats-jetstream, metadata: {stream: s, consumer: c}", "account natsServerMonitoringEndpoint", "nats.made-up.test:8222"},
		{"type: aws-cloudwatch, metadata: {expression: e}", "awsRegion awsAccessKeyID awsSecretAccessKey", "monitoring.us-east-1.amazonaws.com:443"},
		{"type: azure-queue, metadata: {queueName: q}", "connection", "azure-queue.made-up.test:443"},
		{"type: azure-servicebus, metadata: {queueName: q}", "connection", "servicebus.made-up.test:443"},
	} {
		s := mustRead(t, authenticated(keda.TriggerAuthentication, test.trigger, strings.Fields(test.parameters)...)).Subjects()[0]
		plan, err := network.PlanFor(madeUpTrigger(t, s))
		require.NoError(t, err, test.trigger)
		assert.Equal(t, []string{test.address}, plan.Addresses, test.trigger)
		assert.Len(t, s.MadeUp.Supplied, len(s.Missing), test.trigger)
	}
}

func TestMadeUpValuesJoinTheDisguisedOnes(t *testing.T) {
	s := mustRead(t, strings.Replace(authenticated(keda.TriggerAuthentication, "type: kafka", "sasl", "username", "password", "ca"), "vault, key: password", "own, key: password", 1),
		object("v1", "Secret", "name: own", "stringData: {password: canary-password}")).Subjects()[0]
	parameters := madeUpTrigger(t, s).Parameters
	assert.Equal(t, "plaintext", parameters["sasl"])
	assert.NotContains(t, parameters, "ca")
	assert.Equal(t, standin.TriggersOf(s.Scenario)[0].Parameters["password"], parameters["password"])
	assert.NotContains(t, parameters["password"], "canary")
	assert.Equal(t, []string{
		`the key "sasl" of Secret "vault" (for sasl), as "plaintext"`,
		`the key "username" of Secret "vault" (for username), as "made-up"`,
	}, s.MadeUp.Supplied)

	path, err := s.Save(t.TempDir(), nil)
	require.NoError(t, err)
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(saved), "made-up")
}

func TestWhatIsNotMadeUp(t *testing.T) {
	fromEnv := scaledObject("name: a", "name: app", "{type: redis, metadata: {passwordFromEnv: P}}")
	withVariable := func(rest string) string { return join(fromEnv, deployment("name: app", "env: [{name: P, "+rest+"}]")) }
	for name, text := range map[string]string{
		"a misspelt variable":  join(fromEnv, deployment("name: app", "env: [{name: Q, value: x}]")),
		"no stand-in":          authenticated(keda.TriggerAuthentication, "type: mongodb", "connectionString"),
		"a certificate":        authenticated(keda.TriggerAuthentication, "type: kafka", "ca", "cert", "key"),
		"given in metadata":    authenticated(keda.TriggerAuthentication, "type: redis, metadata: {host: cache.corp}", "host"),
		"a shared Secret":      authenticated(keda.ClusterTriggerAuthentication, "type: redis", "password"),
		"no authentication":    scaledObject("name: a", "name: app", "{type: redis, authenticationRef: {name: gone}}"),
		"an impossible name":   strings.ReplaceAll(authenticated(keda.TriggerAuthentication, "type: redis", "password"), "vault", "Not_A_Name"),
		"an optional variable": withVariable("valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}"),
		"a field of the pod":   withVariable("valueFrom: {fieldRef: {fieldPath: metadata.name}}"),
		"a composed variable":  withVariable(`value: "$(OTHER)"`),
	} {
		s := mustRead(t, text).Subjects()[0]
		assert.NotEmpty(t, s.Missing, name)
		assert.Nil(t, s.MadeUp, name)
	}

	input, err := Read(Request{Paths: []string{"-"}, Stdin: strings.NewReader(fromEnv), Secrets: secrets.Real})
	require.NoError(t, err)
	assert.Nil(t, input.Subjects()[0].MadeUp, "with the network open")
}
