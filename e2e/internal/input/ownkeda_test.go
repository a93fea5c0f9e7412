package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

func kedaRelease(values string) string {
	return helmRelease("name: keda, namespace: autoscaling", "{chart: keda}", "values: "+values)
}

func TestTheUsersOwnKEDA(t *testing.T) {
	const values = `{webhooks: {enabled: false}, http: {timeout: 9000, minTlsVersion: TLS12}, permissions: {operator: {restrict: {secret: true}}},
    env: [{name: AWS_SECRET_ACCESS_KEY, value: hunter2}], extraArgs: {keda: {kube-api-qps: 50, ca-dir: /ca}}}`
	operator := deployment("name: keda-operator", `image: "ghcr.io/kedacore/keda:2.17.0", args: [--k8s-cluster-name=prod, --own, "50", --disable-compression=true],
  env: [{name: KEDA_HTTP_DEFAULT_TIMEOUT, value: "9000"}, {name: KEDA_RESTRICT_SECRET_ACCESS, value: "true"}]`)
	want := matrix.Settings{NoWebhooks: true, OperatorEnv: []string{"KEDA_HTTP_DEFAULT_TIMEOUT=9000", "KEDA_RESTRICT_SECRET_ACCESS=true"}}
	for _, text := range []string{
		kedaRelease(values), operator,
		application("a", "source: {chart: keda, helm: {values: '"+strings.Replace(values, "9000", "1", 1)+"', parameters: [{name: http.timeout, value: '9000'}]}}"),
		join(helmRelease("name: a", "{chart: keda}", "valuesFrom: [{kind: ConfigMap, name: a}]"), object("v1", "ConfigMap", "name: a", "data: {values.yaml: '"+values+"'}")),
	} {
		input := mustRead(t, web, text)
		require.NotNil(t, input.Subjects()[0].KEDA, text)
		assert.Equal(t, want, input.Subjects()[0].KEDA.Settings, text)
		assert.Empty(t, input.Untried, text)
	}
	assert.Equal(t, []string{"--own=50"}, mustRead(t, web, operator).Installations[0].DeploymentFlags)
	webhooks := deployment("name: keda-admission", "image: ghcr.io/kedacore/keda-admission-webhooks")
	assert.False(t, mustRead(t, web, operator, webhooks).Installations[0].Settings.NoWebhooks)
	assert.False(t, mustRead(t, web, strings.Replace(operator, "2.17.0", "2.9.3", 1)).Installations[0].Settings.NoWebhooks)
	assert.Empty(t, mustRead(t, web, helmRelease("name: a", "{chart: other}", "values: {http: {timeout: 9000}}")).Installations)
	assert.Zero(t, mustRead(t, web, kedaRelease("{webhooks: {enabled: true}, http: {timeout: 3000}}")).Installations[0].Settings)
}

func TestTheKindsThatKEDAMayScale(t *testing.T) {
	for values, want := range map[string][]string{
		"{enabledCustomScaledRefKinds: false}":                        {"none"},
		"{scaledRefKinds: [{apiGroup: argoproj.io, kind: rollouts}]}": {"argoproj.io/rollouts"},
		"{scaledRefKinds: [{apiGroup: '*', kind: '*'}]}":              nil,
	} {
		assert.Equal(t, want, mustRead(t, web, kedaRelease("{rbac: "+values+"}")).Installations[0].Settings.ScalableResources, values)
	}
}

func TestEachClustersObjectsGoWithItsKEDA(t *testing.T) {
	tree := repository{"apps/web.yaml": web}
	for cluster, timeout := range map[string]string{"prod": "9000", "test": "1000"} {
		tree["infra/"+cluster+"/keda.yaml"] = kedaRelease("{http: {timeout: " + timeout + "}}")
		tree["clusters/"+cluster+"/all.yaml"] = join(flux("apps", "./apps", ""), flux("infra", "./infra/"+cluster, ""))
	}
	subjects := tree.read(t).Subjects()
	require.Len(t, subjects, 2)
	assert.Equal(t, []string{"KEDA_HTTP_DEFAULT_TIMEOUT=9000"}, subjects[0].KEDA.Settings.OperatorEnv)
	assert.Equal(t, []string{"KEDA_HTTP_DEFAULT_TIMEOUT=1000"}, subjects[1].KEDA.Settings.OperatorEnv)
}

func TestAnObjectThatKEDADoesNotWatchIsNotTried(t *testing.T) {
	inShop := scaledObject("name: web, namespace: shop", "name: web", cron)
	assert.Len(t, mustRead(t, inShop, kedaRelease("{watchNamespace: 'mail,shop'}")).Subjects(), 1)
	unwatched := mustRead(t, inShop, kedaRelease("{watchNamespace: mail}"))
	assert.Empty(t, unwatched.Subjects())
	assert.Contains(t, untried(unwatched)[0], "watches only mail, and so would never scale it")

	second := strings.Replace(kedaRelease("{watchNamespace: shop}"), "name: keda", "name: second", 1)
	assert.Len(t, mustRead(t, inShop, kedaRelease("{watchNamespace: mail}"), second).Subjects(), 1)
}

func TestASecretCountsOnlyWhereKEDAReadsIt(t *testing.T) {
	read := func(kind, secretNamespace, values string) *Input {
		return mustRead(t, kedaRelease(values),
			scaledObject("name: web, namespace: shop", "name: web", "{type: rabbitmq, authenticationRef: {name: broker, kind: "+kind+"}}"),
			object(keda.APIVersion, kind, "name: broker, namespace: shop", "spec: {secretTargetRef: [{parameter: host, name: broker, key: url}]}"),
			object("v1", "Secret", "name: broker, namespace: "+secretNamespace, "stringData: {url: 'amqp://mq.shop'}"))
	}
	const restricted = "{permissions: {operator: {restrict: {secret: true}}}}"
	assert.Contains(t, contradictions(read(keda.TriggerAuthentication, "shop", restricted)), "cannot read the Secret")
	assert.Contains(t, contradictions(read(keda.ClusterTriggerAuthentication, "shop", "{}")), "from KEDA's namespace autoscaling, and the input has it in shop")
	assert.NotContains(t, steps(read(keda.ClusterTriggerAuthentication, "keda", "{}").Subjects()[0]), "Secret broker", "this KEDA runs elsewhere")
	for _, sound := range []*Input{read(keda.TriggerAuthentication, "autoscaling", restricted), read(keda.ClusterTriggerAuthentication, "autoscaling", "{}")} {
		assert.Empty(t, contradictions(sound))
		assert.Contains(t, applied(t, sound.Subjects()[0], "Secret broker"), `"namespace":"keda"`)
	}

	allowing := func(name string) string {
		return "{permissions: {operator: {restrict: {namesAllowList: [" + name + "]}}}}"
	}
	assert.Empty(t, read(keda.TriggerAuthentication, "shop", allowing("broker")).Untried)
	assert.Contains(t, untried(read(keda.TriggerAuthentication, "shop", allowing("other")))[0], "namesAllowList")
}

func TestARestrictedKEDAIsNeverGuessedToRunBesideTheObject(t *testing.T) {
	read := func(namespace, secretNamespace string) string {
		text := join(
			scaledObject("name: web, namespace: "+namespace, "name: web", "{type: rabbitmq, authenticationRef: {name: broker}}"),
			object(keda.APIVersion, keda.TriggerAuthentication, "name: broker, namespace: "+namespace, "spec: {secretTargetRef: [{parameter: host, name: broker, key: url}]}"),
			object("v1", "Secret", "name: broker, namespace: "+secretNamespace, "stringData: {url: 'amqp://mq.shop'}"))
		input, err := Read(Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), OperatorEnv: []string{"KEDA_RESTRICT_SECRET_ACCESS=true"}})
		require.NoError(t, err)
		return contradictions(input)
	}
	for _, namespace := range []string{"shop", "default", "kube-system", "keda-demo"} {
		assert.Contains(t, read(namespace, namespace), "cannot read the Secret", namespace)
	}
	assert.Empty(t, read("keda", "keda"))
	assert.Empty(t, read("shop", "keda-system"))
}
