package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/internal/keda"
)

func contradictions(input *Input) string {
	var texts []string
	for _, s := range input.Subjects() {
		for _, contradiction := range s.Contradictions {
			texts = append(texts, contradiction.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func withAuthentication(name string) string {
	return scaledObject("name: web", "name: web", "{type: rabbitmq, metadata: {queueName: q}, authenticationRef: {name: "+name+"}}")
}

func authenticationFrom(name, secret, key string) string {
	return object(keda.APIVersion, keda.TriggerAuthentication, "name: "+name, "spec: {secretTargetRef: [{parameter: host, name: "+secret+", key: "+key+"}]}")
}

func externalSecret(name, spec string) string {
	return object("external-secrets.io/v1", "ExternalSecret", "name: "+name, "spec: {"+spec+"}")
}

func TestAKeyThatIsNotDeclaredIsNotMadeUp(t *testing.T) {
	for _, declaration := range []string{
		object("v1", "Secret", "name: broker", "stringData: {url: 'amqp://mq.shop'}"),
		object("v1", "Secret", "name: broker", "stringData: {url: 'ENC[AES256_GCM,data:a]'}\nsops: {}"),
		object("bitnami.com/v1alpha1", "SealedSecret", "name: broker", "spec: {encryptedData: {url: AgB}}"),
		externalSecret("other", "target: {name: broker}, data: [{secretKey: url}]"),
		externalSecret("broker", "target: {template: {data: {url: a}}}, data: [{secretKey: uri}], dataFrom: [{}]"),
	} {
		wrong := mustRead(t, withAuthentication("broker"), authenticationFrom("broker", "broker", "uri"), declaration)
		assert.Regexp(t, `it needs the key "uri" of Secret "broker", and the \w+ at stdin:\d+ declares only "url"`, contradictions(wrong))
		assert.Nil(t, wrong.Subjects()[0].MadeUp, declaration)
		assert.Empty(t, wrong.Subjects()[0].Missing, "nothing may excuse KEDA's failure")
		assert.Empty(t, contradictions(mustRead(t, withAuthentication("broker"), authenticationFrom("broker", "broker", "url"), declaration)), declaration)
	}
}

func TestAKeyThatMayComeFromElsewhereIsNoFinding(t *testing.T) {
	for _, declaration := range []string{
		"",
		externalSecret("broker", "data: [{secretKey: url}], dataFrom: [{extract: {key: a}}]"),
		externalSecret("broker", "target: {creationPolicy: Merge}, data: [{secretKey: url}]"),
		externalSecret("broker", "target: {template: {mergePolicy: Merge, data: {url: a}}}, data: [{secretKey: uri}]"),
		externalSecret("broker", "target: {template: {data: {url: a}, templateFrom: [{}]}}"),
		object("v1", "Secret", "name: broker", ""),
		object("v1", "Secret", "name: broker, annotations: {replicator.v1.mittwald.de/replicate-from: a/b}", "stringData: {url: a}"),
		join(object("v1", "Secret", "name: broker", "stringData: {url: a}"), externalSecret("broker", "data: [{secretKey: uri}]")),
		join(object("v1", "Secret", "name: broker, namespace: other", "stringData: {url: a}"), object("v1", "Service", "name: a, namespace: third", "")),
	} {
		assert.Empty(t, contradictions(mustRead(t, withAuthentication("broker"), authenticationFrom("broker", "broker", "uri"), declaration)), declaration)
	}
}

func TestAVariableThatItsSecretsLack(t *testing.T) {
	read := func(container string) string {
		return contradictions(mustRead(t, deployment("name: web", container), externalSecret("broker", "data: [{secretKey: URL}]"),
			scaledObject("name: web", "name: web", "{type: rabbitmq, metadata: {hostFromEnv: URI}}")))
	}
	assert.Contains(t, read("envFrom: [{secretRef: {name: broker}}]"), `it needs the variable "URI"`)
	assert.Contains(t, read("env: [{name: URI, valueFrom: {secretKeyRef: {name: broker, key: uri}}}]"), `the key "uri" of Secret "broker"`)
	assert.Empty(t, read("envFrom: [{secretRef: {name: broker}}, {secretRef: {name: unseen}}]"))
	assert.Empty(t, read("env: [{name: URI, valueFrom: {secretKeyRef: {name: broker, key: URL}}}]"))
	assert.Empty(t, read("env: [{name: URI, valueFrom: {secretKeyRef: {name: broker, key: uri, optional: true}}}]"))
}

func TestAReferenceThatMissesByASlip(t *testing.T) {
	targeting := func(name, target string) string { return scaledObject("name: "+name, "name: "+target, cron) }
	orders := deployment("name: orders", "image: a")
	broker := authenticationFrom("broker", "login", "url")
	for want, documents := range map[string][]string{
		`no Deployment "ordres", and nothing uses "orders" (stdin:7)`: {targeting("a", "ordres"), orders},
		"write `kind: StatefulSet`":                                   {targeting("a", "orders"), strings.Replace(orders, "Deployment", "StatefulSet", 1)},
		`no TriggerAuthentication "brokr", and nothing uses "broker"`: {withAuthentication("brokr"), broker},
		"write `kind: ClusterTriggerAuthentication`":                  {withAuthentication("broker"), strings.Replace(broker, "kind: ", "kind: Cluster", 1)},
		`no Secret "login", and nothing uses "logins"`:                {withAuthentication("broker"), broker, externalSecret("logins", "")},
	} {
		assert.Contains(t, contradictions(mustRead(t, documents...)), want)
	}
	assert.False(t, mustRead(t, targeting("a", "ordres"), orders).Subjects()[0].HasMadeUpTarget)

	for why, documents := range map[string][]string{
		"another object uses it":     {targeting("a", "order"), targeting("b", "orders"), orders},
		"it is in another namespace": {scaledObject("name: a, namespace: shop", "name: order", cron), deployment("name: orders, namespace: mail", "")},
		"it is a sibling":            {targeting("a", "orders-2"), deployment("name: orders-1", "")},
		"a Rollout takes its pods":   {targeting("a", "orders, kind: Rollout, apiVersion: argoproj.io/v1alpha1"), orders},
		"another trigger uses it":    {withAuthentication("brokers"), strings.Replace(withAuthentication("broker"), "web", "mail", 2), broker},
		"a pod uses it":              {withAuthentication("broker"), broker, externalSecret("logins", ""), deployment("name: b", "envFrom: [{secretRef: {name: logins}}]")},
	} {
		input := mustRead(t, documents...)
		assert.Empty(t, contradictions(input), why)
		assert.True(t, input.Subjects()[0].HasMadeUpTarget, why)
	}
}

func TestATopicsPartitionsComeFromTheInput(t *testing.T) {
	input := mustRead(t, scaledObject("name: a", "name: a", "{type: apache-kafka, metadata: {topic: 'shop.orders, mails'}}"),
		object("kafka.strimzi.io/v1beta2", "KafkaTopic", "name: orders", "spec: {topicName: shop.orders, partitions: 6}"))
	assert.Equal(t, map[string]int{"shop.orders": 6}, input.Subjects()[0].KafkaPartitions)
}
