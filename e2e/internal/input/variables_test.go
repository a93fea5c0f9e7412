package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

func webWith(spec string) string {
	return "apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nmetadata: {name: web}\nspec:\n  scaleTargetRef: {name: web}\n  " + spec + "\n"
}

func readWith(t *testing.T, text string, variables ...string) *Input {
	t.Helper()
	input, err := Read(Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), Variables: variables})
	require.NoError(t, err)
	return input
}

func TestVariablesAreFilledInBeforeYAMLIsRead(t *testing.T) {
	for written, want := range map[string]string{
		`${N}`: `7`, `"${N}"`: `"7"`, `${N:=3}`: `7`, `${M:=3}`: `3`, `${M:-${N}}`: `7`, `${Q}${N}${Q}`: `"7"`,
		`a-${EMPTY}-b`: `"a--b"`, `$${N} $N`: `"${N} $N"`, `${LIST}`: `[1,2]`, `${WORD^^}`: `"EU"`,
	} {
		s := readWith(t, webWith("a: "+written), "N=7", `Q="`, "EMPTY=", "LIST=[1, 2]", "WORD=eu").Subjects()[0]
		assert.Contains(t, applied(t, s, "ScaledObject web"), `"a":`+want+",", written)
	}
	assert.Contains(t, readWith(t, webWith("a: ${M:=3}")).Subjects()[0].Supplied, "the default of ${M}")
	assert.Contains(t, account(readWith(t, web, "TYPO=1")), "--var that no manifest uses (1): TYPO")
	_, err := Read(Request{Variables: []string{"a-b=hunter2"}})
	assert.ErrorContains(t, err, "--var number 1 is not NAME=VALUE, with a name of letters, digits and underscores")
}

func TestAVariableWithoutAValueWhereItMatters(t *testing.T) {
	fromEnv := scaledObject("name: web", "name: web", "{type: redis, metadata: {addressFromEnv: ADDRESS}}")
	for name, text := range map[string]string{
		"the object":       webWith("a: ${X}"),
		"its namespace":    scaledObject(`name: web, namespace: "${X}"`, "name: web", cron),
		"a pause":          scaledObject(`name: web, annotations: {autoscaling.keda.sh/paused: "${X}"}`, "name: web", cron),
		"its target":       join(web, deployment("name: web", `resources: {requests: {cpu: "${X}"}}`)),
		"a variable taken": join(fromEnv, deployment("name: web", `env: [{name: ADDRESS, value: "${X}"}]`)),
		"a key taken":      join(webWithLogin, login(keda.TriggerAuthentication, "host"), object("v1", "Secret", "name: login", `stringData: {a: "${X}"}`)),
	} {
		input := readWith(t, text)
		assert.Empty(t, input.Subjects(), name)
		require.Len(t, input.Untried, 1, name)
		assert.Regexp(t, `^there is no value for \$\{X\} \(stdin:\d+\); add --var X=VALUE$`, input.Untried[0].Why, name)
		assert.Len(t, readWith(t, text, "X=x").Subjects(), 1, name)
	}
	assert.Contains(t, untried(readWith(t, webWith("a: ${X}${Z:=1}${Y}")))[0], "add --var X=VALUE --var Y=VALUE")
	assert.Contains(t, untried(readWith(t, webWith("a: ${var.name}")))[0], "a ${ starts no variable (stdin:6)")
	assert.Contains(t, untried(readWith(t, webWith("a: ${X}"), "X=b: c"))[0], "a variable's value makes invalid YAML")
}

func TestAVariableWithoutAValueWhereItDoesNot(t *testing.T) {
	for name, text := range map[string]string{
		"a container":    join(web, deployment("name: web", `image: "a:${X}", args: ["echo ${X} ${1%%"], env: [{name: A, value: "${X}"}]`)),
		"a job's script": object(keda.APIVersion, keda.ScaledJob, "name: a", `spec: {jobTargetRef: {template: {spec: {containers: [{command: ["${X}"]}]}}}}`),
		"another key":    join(webWithLogin, login(keda.TriggerAuthentication, "host"), object("v1", "Secret", "name: login", `stringData: {a: b, c: "${X}"}`)),
		"another object": join(web, deployment("name: other", `resources: "${X}"`)),
		"a dump":         strings.Replace(webWith("a: ${X}"), "{name: web}", "{name: web, uid: u}", 1),
		"opted out":      strings.Replace(webWith("a: ${X}"), "{name: web}", "{name: web, labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}}", 1),
	} {
		input := readWith(t, text)
		assert.Len(t, input.Subjects(), 1, name)
		assert.Empty(t, input.Untried, name)
	}
}

func TestAVariableThatIsNoSecretStaysAsItIs(t *testing.T) {
	const trigger = `{type: redis, authenticationRef: {name: login}, metadata: {address: "${HOST}:6379", listLength: "${BYTES_PER_TOKEN}",
  activationListLength: "${MAX_TOKENS}", timezone: "${SECRET_TIMEZONE}", url: "${DB_PASSWORD}://db", passwordFromEnv: "${ENV_KEY}"}}`
	text := join(
		scaledObject(`name: web, namespace: "${NAMESPACE}"`, "name: web", trigger),
		object(keda.APIVersion, keda.TriggerAuthentication, "name: login", `spec: {secretTargetRef: [{parameter: username, name: "${DB_SECRET}", key: "${SECRET_KEY}"}]}`),
		object("v1", "Secret", "name: db-login-2", "stringData: {user-1: app}"))
	s := readWith(t, text, "NAMESPACE=shop", "HOST=cache.corp", "BYTES_PER_TOKEN=4", "MAX_TOKENS=100000", "SECRET_TIMEZONE=Europe/Rome",
		"DB_PASSWORD=postgres", "ENV_KEY=REDIS_PASSWORD", "DB_SECRET=db-login-2", "SECRET_KEY=user-1").Subjects()[0]
	assert.Equal(t, "shop/web", s.Scenario.Name)
	assert.Contains(t, applied(t, s, "ScaledObject web"), `{"activationListLength":"100000","address":"cache.corp:6379","listLength":"4",`+
		`"passwordFromEnv":"REDIS_PASSWORD","timezone":"Europe/Rome","url":"postgres://db"}`)
	assert.Contains(t, applied(t, s, "TriggerAuthentication login"), `{"key":"user-1","name":"db-login-2","parameter":"username"}`)
	assert.Equal(t, []trace.Credential{absent(`the value of the variable "REDIS_PASSWORD"`, "password")}, s.Missing)
}

func TestASecretVariableIsFollowedHoweverItIsWritten(t *testing.T) {
	for written, want := range map[string]string{
		`/v1/${PIN}/x`: `/v1/\d\d/x`, `/v1${TOKEN}x`: `/v1\w{9}x`, `/${TOKEN^^}`: `/[A-Z]{9}`, `/${TOKEN:0:5}`: `/\w{5}`,
		`/${OTHER_TOKEN:=swordfish}`: `/\w{9}`, `/${OTHER:=${TOKEN}}`: `/\w{9}`, `${QUOTED_TOKEN}`: `\w{9}`,
	} {
		s := readWith(t, webWith("a: "+written), "PIN=42", "TOKEN=swordfish", "QUOTED_TOKEN='swordfish'").Subjects()[0]
		assert.Regexp(t, `"a":"`+want+`"`, applied(t, s, "ScaledObject web"), written)
		assert.NotRegexp(t, `(?i)sword|42`, applied(t, s, "ScaledObject web"), written)
	}
}
