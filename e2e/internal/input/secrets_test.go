package input

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/internal/keda"
)

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// secretive has a secret in every kind of place. All but one hold the word "canary".
var secretive = []string{
	scaledObject(`name: a.b, namespace: shop, annotations: {api-token: canary-a, note: "it is canary-8"}`, "name: app",
		`{type: rabbitmq, authenticationRef: {name: login}, metadata: {value: 60, q: "$${x}", customHeaders: "X-Mine=canary-b",
  url: "http://api/?key=canary-c", host: "amqp://app:canary-1@mq", apiKey: canary-2, password: 90817263, dsnFromEnv: DSN}}`),
	deployment("name: app", `args: [--password=canary-3, --token, canary-d, -p, canary-7], envFrom: [{configMapRef: {name: settings}}],
  env: [{name: PART, value: canary-e}, {name: DSN, value: "postgres://canary-4/$(PART)"}, {name: API_TOKEN, value: "5$(canary)"}]`),
	object(keda.APIVersion, keda.TriggerAuthentication, "name: login", "spec: {secretTargetRef: [{name: login, key: a}], hashiCorpVault: {credential: {token: canary-6}}}"),
	object("v1", "Secret", "name: login", "data: {a: "+encoded("canary-7")+", forgot: canary-f}\nstringData: {b: canary-8, tls: enable, db: shop, nested: {x: canary-g}}"),
	object("v1", "ConfigMap", "name: settings", `data: {DB_PASSWORD: canary-h, app.yaml: "secret: canary-i\n"}`+"\nbinaryData: {store: "+encoded("canary-j")+"}"),
}

func readSecretive(t *testing.T, mode secrets.Mode) *Input {
	t.Helper()
	input, err := Read(Request{Paths: []string{"-"}, Stdin: strings.NewReader(join(secretive...)), Secrets: mode})
	require.NoError(t, err)
	return input
}

func allApplied(t *testing.T, s subject.Subject) (text string) {
	for _, step := range steps(s) {
		text += applied(t, s, step)
	}
	return text
}

func TestNoSecretReachesTheCluster(t *testing.T) {
	s := readSecretive(t, secrets.Disguised).Subjects()[0]
	assert.NotRegexp(t, `canary|Y2FuYXJ5|90817263`, allApplied(t, s))
	assert.Regexp(t, `"dsnFromEnv":"DSN","host":"amqp://app:\w{6}-1@mq","password":\d{8},"q":"\${x}","url":"http://api/\?key=\w{6}-\w","value":60}`, applied(t, s, "ScaledObject a.b"))
	assert.Regexp(t, `"postgres://\w{6}-\d/\$\(PART\)"`, applied(t, s, "Deployment app"))
	assert.Regexp(t, `"data":{"a":"[\w+/]{11}=","forgot":"\w{6}-\w"}.*"tls":"enable"`, applied(t, s, "Secret login"))
}

func TestRealSecretsReachTheClusterAndAreHidden(t *testing.T) {
	input := readSecretive(t, secrets.Real)
	text := allApplied(t, input.Subjects()[0])
	assert.Len(t, regexp.MustCompile(`canary|Y2FuYXJ5`).FindAllString(text, -1), 20)
	assert.NotRegexp(t, `canary|Y2FuYXJ5|90817263`, input.Redactor().String(text))
	assert.Equal(t, "in shop/a.b", input.Redactor().String("in shop/a.b"))
}

func TestAQuotedDisguiseShowsAsRedacted(t *testing.T) {
	input := readSecretive(t, secrets.Disguised)
	assert.Contains(t, input.Redactor().String(applied(t, input.Subjects()[0], "ScaledObject a.b")), `"host":"amqp://app:REDACTED@mq"`)
}

func TestASecretThatNothingConsultsHidesNothing(t *testing.T) {
	text := join(scaledObject("name: a", "name: app", cron), object("v1", "Secret", "name: other", "stringData: {access: read, url: 'http://keystone/v3/'}"))
	for _, mode := range []secrets.Mode{secrets.Disguised, secrets.Real} {
		input, err := Read(Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), Secrets: mode})
		require.NoError(t, err)
		const message = "could not read http://keystone/v3/auth/tokens"
		assert.Equal(t, message, input.Redactor().String(message))
	}
}

func TestWhatHasAMeaningStaysEvenIfASecretHoldsItToo(t *testing.T) {
	text := join(
		scaledObject("name: a", "name: app", `{type: activemq, name: command, metadata: {timezone: Europe/Rome, queue: orders, password: MQ_LOGIN, key: zone}}`),
		deployment("name: app", "image: worker, envFrom: [{secretRef: {name: all}}], env: [{name: MQ_LOGIN, value: canary}], resources: {requests: {cpu: 500m}}"),
		object("v1", "Secret", "name: all", "stringData: {zone: Europe/Rome, password: orders, token: 500m, name: worker}"))
	s := mustRead(t, text).Subjects()[0]
	assert.Contains(t, applied(t, s, "ScaledObject a"), `{"key":"zone","password":"MQ_LOGIN","queue":"orders","timezone":"Europe/Rome"}`)
	assert.Regexp(t, `"image":"worker".*"cpu":"500m"`, applied(t, s, "Deployment app"))
	assert.NotRegexp(t, "Rome|orders|worker", applied(t, s, "Secret all"))
	assert.NotContains(t, applied(t, s, "Deployment app"), "canary")
}

func TestTheParameterSaysWhetherAValueIsAPassword(t *testing.T) {
	s := mustRead(t,
		scaledObject("name: a", "name: app", "{authenticationRef: {name: login}}"),
		object(keda.APIVersion, keda.TriggerAuthentication, "name: login", "spec: {secretTargetRef: [{parameter: password, name: login, key: a}, {parameter: sasl, name: login, key: secret}]}"),
		object("v1", "Secret", "name: login", "stringData: {a: plaintext, secret: plaintext}")).Subjects()[0]
	var secret corev1.Secret
	require.NoError(t, json.Unmarshal([]byte(applied(t, s, "Secret login")), &secret))
	assert.NotEqual(t, "plaintext", secret.StringData["a"])
	assert.Equal(t, "plaintext", secret.StringData["secret"])
}

func TestOtherObjectsDoNotChangeADisguise(t *testing.T) {
	earlier := scaledObject("name: a, namespace: shop", "name: other", "{metadata: {password: another-1}}")
	among := mustRead(t, append([]string{earlier}, secretive...)...).Subjects()[1]
	assert.Equal(t, allApplied(t, readSecretive(t, secrets.Disguised).Subjects()[0]), allApplied(t, among))
}

func TestACopyOfThePasswordInASecretURLIsDisguised(t *testing.T) {
	s := mustRead(t,
		scaledObject("name: a", "name: app", `{metadata: {query: "login canary-77"}}`),
		deployment("name: app", "args: [canary-77], envFrom: [{secretRef: {name: mq}}]"),
		object("v1", "Secret", "name: mq", "stringData: {url: 'amqp://app:canary-77@mq'}")).Subjects()[0]
	assert.NotContains(t, allApplied(t, s), "canary")
}

func TestAnInvalidQuantityKeepsNoSecretFromItsDisguise(t *testing.T) {
	s := mustRead(t, object(keda.APIVersion, keda.ScaledJob, "name: a", `spec: {triggers: [{type: redis, metadata: {hostFromEnv: HOST}}],
  jobTargetRef: {template: {spec: {containers: [{resources: {limits: {cpu: one}}, env: [{name: HOST, value: canary}]}]}}}}`)).Subjects()[0]
	assert.NotContains(t, allApplied(t, s), "canary")
}
