package input

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/internal/keda"
)

var webWithLogin = scaledObject("name: web", "name: web", "{type: redis, authenticationRef: {name: login}}")

func login(kind, parameter string) string {
	return object(keda.APIVersion, kind, "name: login", "spec: {secretTargetRef: [{parameter: "+parameter+", name: login, key: a}]}")
}

func TestAlternativesAreEachTriedAndAreNoRivals(t *testing.T) {
	input := repository{
		"a.yaml": web, "copy.yaml": web, "b.yaml": scaledObject("name: web", "name: web", "{type: cpu}"),
		"job.yaml": object(keda.APIVersion, keda.ScaledJob, "name: web", ""),
	}.read(t)
	assert.Equal(t, []string{"default/web (a.yaml) a.yaml:1", "default/web (b.yaml) b.yaml:1", "default/web (ScaledJob) job.yaml:1"}, names(input))
	assert.Equal(t, []string{"Deployment web", "ScaledObject web"}, steps(input.Subjects()[1]))
	assert.Contains(t, applied(t, input.Subjects()[1], "ScaledObject web"), "cpu")
}

func TestAnObjectIsTriedWithEachAlternativeThatIsAsNear(t *testing.T) {
	input := repository{
		"web.yaml": webWithLogin, "a.yaml": login(keda.TriggerAuthentication, "first"), "b.yaml": login(keda.TriggerAuthentication, "second"), "copy.yaml": login(keda.TriggerAuthentication, "first"),
	}.read(t)
	assert.Len(t, input.Subjects(), 2)
	assert.Contains(t, applied(t, subjectNamed(t, input, "default/web (with a.yaml)"), "TriggerAuthentication login"), "first")
	assert.Contains(t, applied(t, subjectNamed(t, input, "default/web (with b.yaml)"), "TriggerAuthentication login"), "second")

	input = repository{"web.yaml": join(webWithLogin, login(keda.TriggerAuthentication, "first")), "b.yaml": login(keda.TriggerAuthentication, "second")}.read(t)
	assert.Equal(t, []string{"default/web web.yaml:1"}, names(input))
	assert.Contains(t, account(input), "alternatives that go with no ScaledObject or ScaledJob (1): b.yaml:1")
}

func TestTooManyAlternatives(t *testing.T) {
	tree := repository{"web.yaml": webWithLogin}
	for i := range subject.MaxAlternatives + 1 {
		tree[fmt.Sprint(i, ".yaml")] = login(keda.TriggerAuthentication, fmt.Sprint("p", i))
	}
	assert.Contains(t, untried(tree.read(t))[0], "more than 20 combinations")
}

func TestWhatOneEnvironmentLacksIsNotTakenFromAnother(t *testing.T) {
	hpa := object("autoscaling/v2", "HorizontalPodAutoscaler", "name: web", "spec: {scaleTargetRef: {name: web}}")
	for name, tree := range map[string]repository{
		"plain files": {"prod/web.yaml": webWithLogin, "staging/web.yaml": webWithLogin, "staging/more.yaml": join(login(keda.TriggerAuthentication, "host"), hpa)},
		"overlays": {
			"base/kustomization.yaml": "resources: [app.yaml]", "base/app.yaml": deployment("name: web", "image: web"),
			"prod/kustomization.yaml": "resources: [../base, web.yaml]", "prod/web.yaml": webWithLogin,
			"staging/kustomization.yaml": "resources: [../base, more.yaml]", "staging/more.yaml": join(login(keda.TriggerAuthentication, "host"), hpa),
		},
	} {
		assert.Equal(t, []string{"Deployment web", "ScaledObject web"}, steps(tree.read(t).Subjects()[0]), name)
	}
}

func TestRivalsInTwoFilesNeedOneTarget(t *testing.T) {
	tree := repository{"a/web.yaml": web, "b/other.yaml": scaledObject("name: other", "name: web", cron), "a/app.yaml": deployment("name: web", "image: a")}
	assert.Equal(t, []string{"Deployment web", "ScaledObject web?", "ScaledObject other"}, steps(tree.read(t).Subjects()[1]))
	tree["b/app.yaml"] = deployment("name: web", "image: b")
	assert.Equal(t, []string{"Deployment web", "ScaledObject other"}, steps(tree.read(t).Subjects()[1]))
}

func TestEachEnvironmentGetsItsOwnSharedObjects(t *testing.T) {
	tree := repository{}
	for _, environment := range []string{"prod", "staging"} {
		tree["apps/"+environment+"/kustomization.yaml"] = "namespace: shop\nresources: [web.yaml]"
		tree["apps/"+environment+"/web.yaml"] = scaledObject("name: web", "name: web", "{type: redis, authenticationRef: {name: login, kind: ClusterTriggerAuthentication}}")
		tree["infra/"+environment+"/kustomization.yaml"] = "namespace: keda\nresources: [login.yaml]"
		tree["infra/"+environment+"/login.yaml"] = join(login(keda.ClusterTriggerAuthentication, environment), object("v1", "Secret", "name: login", "stringData: {a: b}"))
	}
	input := tree.read(t)
	require.Len(t, input.Subjects(), 2)
	prod, staging := subjectNamed(t, input, "shop/web (apps/prod)"), subjectNamed(t, input, "shop/web (apps/staging)")
	assert.Contains(t, applied(t, prod, "ClusterTriggerAuthentication login"), `"name":"login","parameter":"prod"`)
	assert.Contains(t, prod.Supplied, `ClusterTriggerAuthentication "login", from infra/prod`)
	// On the one cluster of an upgrade, the two must not overwrite each other.
	assert.Contains(t, applied(t, staging, "ClusterTriggerAuthentication login-version-2"), `"name":"login-version-2","parameter":"staging"`)
	assert.Contains(t, applied(t, staging, "Secret login-version-2"), `"name":"login-version-2","namespace":"keda"`)
	assert.Contains(t, applied(t, staging, "ScaledObject web"), `"name":"login-version-2"`)
}
