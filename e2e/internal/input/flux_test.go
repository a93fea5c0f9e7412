package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func flux(name, path, more string) string {
	return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "name: "+name+", namespace: flux-system",
		"spec:\n  sourceRef: {kind: GitRepository, name: flux-system}\n  path: "+path+"\n  "+more)
}

func TestEachClusterDeploysWithItsOwnVariablesAndPatches(t *testing.T) {
	tree := repository{"apps/web.yaml": webWith("maxReplicaCount: ${MAX:=3}"), "apps/notes.yaml": "owner: shop"}
	for cluster, most := range map[string]string{"prod": "40", "staging": "5"} {
		dir := "clusters/" + cluster
		tree[dir+"/flux-system/kustomization.yaml"] = "resources: [sync.yaml]"
		tree[dir+"/flux-system/sync.yaml"] = flux("flux-system", "./"+dir, "")
		tree[dir+"/settings.yaml"] = object("v1", "ConfigMap", "name: settings, namespace: flux-system", `data: {MAX: "`+most+`", MIN: "1"}`)
		tree[dir+"/apps.yaml"] = flux("apps", "./apps", `targetNamespace: shop
  postBuild: {substitute: {MIN: "2"}, substituteFrom: [{kind: ConfigMap, name: settings}]}
  patches: [{target: {kind: ScaledObject}, patch: '[{"op": "add", "path": "/spec/minReplicaCount", "value": "${MIN:=0}"}]'}]`)
	}
	input := tree.read(t)
	assert.Equal(t, []string{"shop/web (from clusters/prod/flux-system) apps/web.yaml:1", "shop/web (from clusters/staging/flux-system) apps/web.yaml:1"}, names(input))
	assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `"maxReplicaCount":40,"minReplicaCount":2`)
	assert.Contains(t, applied(t, input.Subjects()[1], "ScaledObject web"), `"maxReplicaCount":5,"minReplicaCount":2`)
	assert.NotContains(t, account(input), "not seen")

	input, err := Read(Request{Paths: []string{"clusters/prod"}, Variables: []string{"MAX=9"}})
	require.NoError(t, err)
	assert.Equal(t, []string{"shop/web apps/web.yaml:1"}, names(input))
	assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `"maxReplicaCount":9`)
}

func TestAFluxKustomizationPatchesThoseThatItDeploys(t *testing.T) {
	input := repository{
		"cluster.yaml": flux("all", "./all", `patches: [{target: {kind: Kustomization}, patch: '- {op: add, path: /spec/postBuild, value: {substitute: {MAX: "8"}}}'}]`),
		"all/web.yaml": flux("web", "./web", ""), "web/kustomization.yaml": "resources: [web.yaml]", "web/web.yaml": webWith("maxReplicaCount: ${MAX}"),
	}.read(t)
	assert.Empty(t, input.Untried)
	require.Len(t, input.Subjects(), 1)
	assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `"maxReplicaCount":8`)
}

func TestNoDefaultIsTakenThatFluxWouldNotTake(t *testing.T) {
	secret := object("v1", "Secret", "name: settings, namespace: flux-system", "stringData: {MAX: 'ENC[a]'}\nsops: {}")
	for more, want := range map[string]string{
		"": `the Flux Kustomization "web" sets no variable under postBuild`,
		"postBuild: {substituteFrom: [{kind: Secret, name: settings}]}": "there is no value for ${MAX}",
	} {
		input := repository{"cluster.yaml": join(flux("web", "./web", more), secret), "web/web.yaml": webWith("maxReplicaCount: ${MAX:=3}")}.read(t)
		assert.Empty(t, input.Subjects())
		assert.Contains(t, untried(input)[0], want)
	}
}

func TestQuotesAreGoneBeforeFluxFillsIn(t *testing.T) {
	input := repository{
		"cluster.yaml": flux("web", "./web", `postBuild: {substitute: {quote: '"', N: "5"}}`),
		"web/web.yaml": scaledObject("name: web", "name: web", `{metadata: {a: "${N}", b: "${quote}${N}${quote}"}}`),
	}.read(t)
	assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `{"a":5,"b":"5"}`)
	assert.Contains(t, account(input), "makes the trigger's a a number")
	assert.NotContains(t, account(input), "trigger's b")
}

func TestAFailedFluxBuildLeavesNoPlainAnswer(t *testing.T) {
	input := repository{
		"cluster/sync.yaml":   flux("flux-system", "./cluster", "components: [gone]"),
		"cluster/web.yaml":    flux("web", "./web", "patches: [{patch: nonsense}]"),
		"cluster/other.yaml":  flux("other", "./other", "targetNamespace: shop"),
		"cluster/remote.yaml": flux("remote", "./elsewhere", ""),
		"web/web.yaml":        web, "other/web.yaml": web,
	}.read(t)
	assert.Equal(t, []string{"shop/web other/web.yaml:1"}, names(input))
	require.Len(t, input.Untried, 2)
	assert.Contains(t, untried(input)[0], "cluster cluster/sync.yaml:1: cluster cannot be built")
	assert.Contains(t, untried(input)[1], "web cluster/web.yaml:1: web cannot be built")
	assert.Contains(t, account(input), "not seen (1): Kustomization remote (cluster/remote.yaml:1)")
}

func TestFluxFillsInOnlyWhereItsStrategySaysSo(t *testing.T) {
	for more, want := range map[string]string{
		"":                                `"a$$b $${C}"`,
		"postBuild: {substitute: {X: y}}": `"a$b ${C}"`,
		"postBuild: {substituteStrategy: Always}": `"a$b ${C}"`,
	} {
		input := repository{
			"cluster.yaml": flux("web", "./web", more),
			"web/web.yaml": scaledObject("name: web", "name: web", `{metadata: {query: "a$$b $${C}", only: "a$$b"}}`),
		}.read(t)
		assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `"only":`+strings.Split(want, " ")[0]+`","query":`+want, more)
	}
	input := repository{"cluster.yaml": flux("web", "./web", "postBuild: {substituteStrategy: Always}"), "web/web.yaml": webWith("maxReplicaCount: ${MAX:=3}")}.read(t)
	assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `"maxReplicaCount":3`)
}

func TestAMissingComponentCanBeIgnored(t *testing.T) {
	input := repository{"cluster.yaml": flux("web", "./web", "components: [../gone]\n  ignoreMissingComponents: true"), "web/web.yaml": web}.read(t)
	assert.Len(t, input.Subjects(), 1)
	assert.Empty(t, input.Untried)
}
