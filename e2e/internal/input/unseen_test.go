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
		object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "name: shop", "spec: {chart: {spec: {chart: shop}}, postRenderers: [{kustomize: {patches: [{patch: \"kind: ScaledObject\\nspec: {}\"}]}}]}"),
		object("argoproj.io/v1alpha1", "Application", "name: mail", "spec: {source: {path: mail}, ignoreDifferences: [{group: keda.sh, kind: ScaledObject}]}"))
	assert.Empty(t, input.Subjects())
	assert.Equal(t, []string{
		`default/<< inputs.name >> stdin:4: the ScaledObject at stdin:4 is nested in the Template ""; render that, and check the output`,
		`ScaledJob in ResourceSet apps stdin:10: the ScaledJob at stdin:10 is nested in the ResourceSet "apps"; render that, and check the output`,
		`HelmRelease shop stdin:14: it mentions KEDA or triggers, and its chart "shop" is remote; add --fetch-charts to let helm fetch it`,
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

func TestWhatIsLeftOutAndMayScaleIsNotTried(t *testing.T) {
	remote := func(values string) string {
		return helmRelease("name: app", "{chart: app, sourceRef: {kind: HelmRepository, name: all}}", "values: "+values)
	}
	for name, c := range map[string]struct{ mayScale, sound repository }{
		"a remote chart": {repository{"app.yaml": remote("{scaling: {triggers: []}}")}, repository{"app.yaml": remote("{triggersAlerts: true} # KEDA comes later")}},
		"a remote base": {
			repository{"app/kustomization.yaml": "resources: [https://example.test/shop/app//deploy]"},
			repository{"app/kustomization.yaml": "resources: [https://example.test/certs/releases/v1/all.yaml, https://github.com/kedacore/keda//config/default]"},
		},
		"helmCharts": {
			repository{"app/kustomization.yaml": "resources: [a.yaml]\nhelmCharts: [{name: app, valuesInline: {keda: {enabled: true}}}]", "app/a.yaml": deployment("name: a", "")},
			repository{"app/kustomization.yaml": "resources: [a.yaml]\nhelmCharts: [{name: app, valuesInline: {replicas: 2}}]", "app/a.yaml": deployment("name: a", "")},
		},
		"another repository": {
			repository{"app.yaml": flux("app", "./gone", "patches: [{target: {kind: ScaledObject}, patch: '[]'}]")},
			repository{"app.yaml": flux("app", "./gone", "dependsOn: [{name: keda}]")},
		},
		"values that nothing deploys": {repository{"values-prod.yaml": "scaling:\n  triggers: []"}, repository{"values-prod.yaml": "# triggers: []\nimage: {keda: {tag: a}}"}},
		"another tool's template":     {repository{"web.yaml.j2": web}, repository{"README.md": web}},
		"a hidden directory":          {repository{".deploy/web.yaml": web}, repository{".archive/web.yaml": web}},
	} {
		t.Run(name, func(t *testing.T) {
			c.mayScale["web.yaml"] = web
			c.sound["web.yaml"] = web
			assert.Len(t, c.mayScale.read(t).Untried, 1)
			assert.Empty(t, untried(c.sound.read(t)))
		})
	}
}
