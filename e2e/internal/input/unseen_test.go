package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestNestedObjectsAreNamed(t *testing.T) {
	const nested = `{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: "<< inputs.name >>"}, spec: {}}`
	input := mustRead(t,
		object("template.openshift.io/v1", "Template", "", "objects: ["+nested+", {kind: TriggerAuthentication, spec: {}}]"),
		object("fluxcd.controlplane.io/v1", "ResourceSet", "name: apps", "spec:\n  resourcesTemplate: |\n    kind: ScaledJob\n    spec: {}"),
		object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "name: shop", "spec: {postRenderers: [{kustomize: {patches: [{patch: \"kind: ScaledObject\\nspec: {}\"}]}}]}"),
		object("argoproj.io/v1alpha1", "Application", "name: mail", "spec: {ignoreDifferences: [{group: keda.sh, kind: ScaledObject}]}"))
	assert.Empty(t, input.Subjects())
	assert.Equal(t, []string{
		`default/<< inputs.name >> stdin:4: the ScaledObject at stdin:4 is nested in the Template ""; render that, and check the output`,
		`ScaledJob in ResourceSet apps stdin:10: the ScaledJob at stdin:10 is nested in the ResourceSet "apps"; render that, and check the output`,
	}, untried(input))
	assert.Contains(t, account(input), "not tried: the TriggerAuthentication at stdin:4")
	assert.Contains(t, account(input), "what these deploy, which was not seen (2): Application mail (stdin:19), HelmRelease shop (stdin:14)")
}

func TestAnInvalidNamespaceIsNotTried(t *testing.T) {
	for _, namespace := range []string{"Shop", "my_shop", "a.b", "<namespace>", "$NAMESPACE", strings.Repeat("a", 64), "123", "no"} {
		input := mustRead(t, scaledObject("name: a, namespace: "+namespace, "name: a", cron))
		assert.Empty(t, input.Subjects(), namespace)
		assert.Contains(t, untried(input)[0], "no cluster takes", namespace)
	}
	for _, namespace := range []string{`"123"`, `""`, "null", "a-1"} {
		assert.Len(t, mustRead(t, scaledObject("name: a, namespace: "+namespace, "name: a", cron)).Subjects(), 1, namespace)
	}
}

func TestRemovedAPIs(t *testing.T) {
	for kind, want := range map[string]struct {
		minor  matrix.Version
		advice string
	}{
		"flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema":       {"1.32", "; use flowcontrol.apiserver.k8s.io/v1"},
		"flowcontrol.apiserver.k8s.io/v1beta1 FlowSchema":       {"1.26", "; use flowcontrol.apiserver.k8s.io/v1"},
		"autoscaling/v2beta2 HorizontalPodAutoscaler":           {"1.26", "; use autoscaling/v2"},
		"batch/v1beta1 CronJob":                                 {"1.25", "; use batch/v1"},
		"extensions/v1beta1 Ingress":                            {"1.22", "; use networking.k8s.io/v1"},
		"policy/v1beta1 PodSecurityPolicy":                      {"1.25", "policy/v1beta1"},
		"apiextensions.k8s.io/v1beta1 CustomResourceDefinition": {"1.22", "; use apiextensions.k8s.io/v1"},
	} {
		apiVersion, name, _ := strings.Cut(kind, " ")
		found := mustRead(t, web, object(apiVersion, name, "name: a", "")).Outdated
		require.Len(t, found, 1, kind)
		assert.Equal(t, []any{name + " a", "stdin:7", want.minor}, []any{found[0].Name, found[0].Origin, found[0].RemovedIn})
		assert.True(t, strings.HasSuffix(found[0].Advice, want.advice), found[0].Advice)
	}
	assert.Empty(t, mustRead(t, web, object("batch/v1", "CronJob", "name: a", ""), object("example.test/v1beta1", "CronJob", "name: a", "")).Outdated)
}

func TestTheUsersOwnKEDA(t *testing.T) {
	const values = `{webhooks: {enabled: false}, http: {timeout: 9000, minTlsVersion: TLS12}, permissions: {operator: {restrict: {secret: true}}},
  env: [{name: AWS_SECRET_ACCESS_KEY, value: hunter2}], extraArgs: {keda: {kube-api-qps: 50, ca-dir: /ca}}}`
	release := func(chart, values string) string {
		return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "name: a", "spec: {chart: {spec: {chart: "+chart+"}}, values: "+values+"}")
	}
	operator := deployment("name: keda-operator", `image: "ghcr.io/kedacore/keda:2.17.0", args: [--k8s-cluster-name=prod, --kube-api-qps, "50", --disable-compression=true],
  env: [{name: WATCH_NAMESPACE, value: shop}, {name: KEDA_HTTP_DEFAULT_TIMEOUT, value: "9000"}, {name: KEDA_RESTRICT_SECRET_ACCESS, value: "true"}]`)
	want := Installation{"stdin:7", matrix.Settings{
		NoWebhooks: true, OperatorEnv: []string{"KEDA_HTTP_DEFAULT_TIMEOUT=9000", "KEDA_RESTRICT_SECRET_ACCESS=true"}, OperatorFlags: []string{"--kube-api-qps=50"},
	}}
	for _, text := range []string{
		release("keda", values), operator,
		object("argoproj.io/v1alpha1", "Application", "name: a", "spec: {source: {chart: keda, helm: {values: '"+strings.Replace(values, "9000", "1", 1)+"', parameters: [{name: http.timeout, value: '9000'}]}}}"),
	} {
		assert.Equal(t, []Installation{want}, mustRead(t, web, text).Installations, text)
	}
	webhooks := deployment("name: keda-admission", "image: ghcr.io/kedacore/keda-admission-webhooks")
	assert.False(t, mustRead(t, web, operator, webhooks).Installations[0].NoWebhooks)
	assert.Empty(t, mustRead(t, web, release("other", values), release("keda", "{webhooks: {enabled: true}, http: {timeout: 3000}}")).Installations)
}
