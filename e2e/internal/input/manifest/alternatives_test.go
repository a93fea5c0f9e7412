package manifest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var webWithLogin = scaledObject("name: web", "name: web", "{type: redis, authenticationRef: {name: login}}")

func login(kind, parameter string) string {
	return object(kedaAPIVersion, kind, "name: login", "spec: {secretTargetRef: [{parameter: "+parameter+", name: login, key: a}]}")
}

func TestAlternativesAreEachTriedAndAreNoRivals(t *testing.T) {
	input := files{
		"a.yaml": web, "copy.yaml": web, "b.yaml": scaledObject("name: web", "name: web", "{type: cpu}"),
		"job.yaml": object(kedaAPIVersion, kindScaledJob, "name: web", ""),
	}.read(t)
	assert.Equal(t, []string{"default/web (a.yaml) a.yaml:1", "default/web (b.yaml) b.yaml:1", "default/web (ScaledJob) job.yaml:1"}, names(input))
	assert.Equal(t, []string{"Deployment web", "ScaledObject web"}, steps(input.Subjects()[1]))
	assert.Contains(t, applied(t, input.Subjects()[1], "ScaledObject web"), "cpu")
}

func TestAnObjectIsTriedWithEachAlternativeThatIsAsNear(t *testing.T) {
	input := files{
		"web.yaml": webWithLogin, "a.yaml": login(kindAuthentication, "first"), "b.yaml": login(kindAuthentication, "second"), "copy.yaml": login(kindAuthentication, "first"),
	}.read(t)
	assert.Len(t, input.Subjects(), 2)
	assert.Contains(t, applied(t, subjectNamed(t, input, "default/web (with a.yaml)"), "TriggerAuthentication login"), "first")
	assert.Contains(t, applied(t, subjectNamed(t, input, "default/web (with b.yaml)"), "TriggerAuthentication login"), "second")

	input = files{"web.yaml": join(webWithLogin, login(kindAuthentication, "first")), "b.yaml": login(kindAuthentication, "second")}.read(t)
	assert.Equal(t, []string{"default/web web.yaml:1"}, names(input))
	assert.Contains(t, account(input), "alternatives that go with no ScaledObject or ScaledJob (1): b.yaml:1")
}

func TestTooManyAlternatives(t *testing.T) {
	tree := files{"web.yaml": webWithLogin}
	for i := range maxAlternatives + 1 {
		tree[fmt.Sprint(i, ".yaml")] = login(kindAuthentication, fmt.Sprint("p", i))
	}
	assert.Contains(t, untried(tree.read(t))[0], "more than 20 combinations")
}

func TestWhatOneEnvironmentLacksIsNotTakenFromAnother(t *testing.T) {
	hpa := object("autoscaling/v2", "HorizontalPodAutoscaler", "name: web", "spec: {scaleTargetRef: {name: web}}")
	for name, tree := range map[string]files{
		"plain files": {"prod/web.yaml": webWithLogin, "staging/web.yaml": webWithLogin, "staging/more.yaml": join(login(kindAuthentication, "host"), hpa)},
		"overlays": {
			"base/kustomization.yaml": "resources: [app.yaml]", "base/app.yaml": deployment("name: web", "image: web"),
			"prod/kustomization.yaml": "resources: [../base, web.yaml]", "prod/web.yaml": webWithLogin,
			"staging/kustomization.yaml": "resources: [../base, more.yaml]", "staging/more.yaml": join(login(kindAuthentication, "host"), hpa),
		},
	} {
		assert.Equal(t, []string{"Deployment web", "ScaledObject web"}, steps(tree.read(t).Subjects()[0]), name)
	}
}

func TestRivalsInTwoFilesNeedOneTarget(t *testing.T) {
	tree := files{"a/web.yaml": web, "b/other.yaml": scaledObject("name: other", "name: web", cron), "a/app.yaml": deployment("name: web", "image: a")}
	assert.Equal(t, []string{"Deployment web", "ScaledObject web?", "ScaledObject other"}, steps(tree.read(t).Subjects()[1]))
	tree["b/app.yaml"] = deployment("name: web", "image: b")
	assert.Equal(t, []string{"Deployment web", "ScaledObject other"}, steps(tree.read(t).Subjects()[1]))
}

func TestEachEnvironmentGetsItsOwnSharedObjects(t *testing.T) {
	tree := files{}
	for _, environment := range []string{"prod", "staging"} {
		tree["apps/"+environment+"/kustomization.yaml"] = "namespace: shop\nresources: [web.yaml]"
		tree["apps/"+environment+"/web.yaml"] = scaledObject("name: web", "name: web", "{type: redis, authenticationRef: {name: login, kind: ClusterTriggerAuthentication}}")
		tree["infra/"+environment+"/kustomization.yaml"] = "namespace: keda\nresources: [login.yaml]"
		tree["infra/"+environment+"/login.yaml"] = join(login(kindClusterAuthentication, environment), object("v1", "Secret", "name: login", "stringData: {a: b}"))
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

func TestNamesDifferAndOnlyCollisionsGetASuffix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		labels, counts := make([]label, 1+random.IntN(8)), map[string]int{}
		for i := range labels {
			labels[i].object = fmt.Sprint("shop/app-", random.IntN(4))
			counts[labels[i].object]++
			for detail := range labels[i].details {
				labels[i].details[detail] = []string{"", "a", "b"}[random.IntN(3)]
			}
		}
		names := namesOf(labels)
		require.Len(t, slices.Compact(slices.Sorted(slices.Values(names))), len(labels), names)
		for i, l := range labels {
			if counts[l.object] == 1 {
				require.Equal(t, l.object, names[i])
			}
		}
	}
}
