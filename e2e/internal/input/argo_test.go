package input

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func application(name, spec string) string {
	return object("argoproj.io/v1alpha1", "Application", "name: "+name+", namespace: argocd", "spec: {destination: {namespace: shop}, "+spec+"}")
}

func applicationSet(spec string) string {
	return object("argoproj.io/v1alpha1", "ApplicationSet", "name: all, namespace: argocd", "spec:\n  "+spec)
}

func TestAnApplicationRendersItsChartWithItsValues(t *testing.T) {
	input, call := repository{
		"charts/app/values-prod.yaml": "from: chart", "envs/prod/values.yaml": "triggers: []",
		"argo/web.yaml": application("web", `sources: [{ref: own}, {path: charts/app, helm: {
  valueFiles: [values-prod.yaml, $own/envs/prod/values.yaml, gone.yaml], ignoreMissingValueFiles: true, values: "from: text", valuesObject: {from: object},
  parameters: [{name: max, value: "7"}, {name: list, value: $ARGOCD_APP_NAME-jobs}]}}]`),
	}.readReleases(t)
	assert.Equal(t, []string{"shop/web argo/web.yaml:1"}, names(input))
	assert.Contains(t, call, "from: chart\ntriggers: []\n{\"from\":\"object\"}\n--set=max=7\n--set-file=list=web-jobs\n")
	assert.Empty(t, untried(input))
	assert.NotContains(t, account(input), "values")

	input, _ = repository{"argo/web.yaml": application("web", "source: {path: charts/app, helm: {valueFiles: [gone.yaml]}}")}.readReleases(t)
	assert.Contains(t, untried(input)[0], "Application argocd/web argo/web.yaml:1: argo/web.yaml:1: the chart of the Application \"web\" is not rendered: its values gone.yaml")
}

func TestAnApplicationBuildsAKustomizationOrReadsADirectory(t *testing.T) {
	input := repository{
		"root.yaml":               application("root", "source: {path: argo}"),
		"argo/built.yaml":         application("built", `source: {path: base, kustomize: {patches: [{target: {kind: ScaledObject}, patch: '[{"op": "add", "path": "/spec/maxReplicaCount", "value": 9}]'}]}}`),
		"argo/plain.yaml":         application("plain", "source: {path: plain, directory: {recurse: true, exclude: 'old/*'}}"),
		"base/kustomization.yaml": "resources: [web.yaml]", "base/web.yaml": web,
		"plain/deep/mail.yaml": scaledObject("name: mail", "name: mail", cron), "plain/own.yaml": scaledObject("name: own, namespace: other", "name: own", cron),
		"plain/old/a.yaml": scaledObject("name: old", "name: old", cron),
	}.read(t)
	assert.ElementsMatch(t, []string{"default/old plain/old/a.yaml:1", "shop/web base/web.yaml:1", "shop/mail plain/deep/mail.yaml:1", "other/own plain/own.yaml:1"}, names(input))
	assert.Contains(t, applied(t, subjectNamed(t, input, "shop/web"), "ScaledObject web"), `"maxReplicaCount":9`)
}

func TestAPathOfAnotherRepositoryIsNotTakenForOurs(t *testing.T) {
	tree := repository{
		".git/config":     "[remote \"origin\"]\n\turl = git@example.test:fork/gitops.git\n",
		"deploy/web.yaml": web, "theirs.yaml": application("theirs", "source: {repoURL: 'https://example.test/other/tool', path: deploy}"),
	}
	assert.Equal(t, []string{"shop/web deploy/web.yaml:1"}, names(tree.read(t)), "nothing says that the address is another's")
	tree["ours.yaml"] = application("ours", "source: {repoURL: 'https://example.test/shop/gitops.git', path: gone}")
	assert.Equal(t, []string{"default/web deploy/web.yaml:1"}, names(tree.read(t)))
}

func TestApplicationSetsGenerateApplications(t *testing.T) {
	const template = "\n  template: {metadata: {name: a}, spec: {source: {path: '%s'}, destination: {namespace: '%s'}}}"
	for name, spec := range map[string]string{
		"list":        "generators: [{list: {elements: [{env: prod}, {env: test}]}}]" + fmt.Sprintf(template, "envs/{{ env }}", "{{env}}"),
		"directories": "generators: [{git: {directories: [{path: 'envs/*'}, {path: envs/old, exclude: true}]}}]" + fmt.Sprintf(template, "{{path}}", "{{path[1]}}"),
		"files":       "goTemplate: true\n  generators: [{git: {files: [{path: 'envs/**/config.json'}]}}]" + fmt.Sprintf(template, "{{ .path.path }}", "{{ lower .stage.name }}"),
		"matrix": "generators: [{matrix: {generators: [{list: {elements: [{env: prod}, {env: test}]}}, {git: {directories: [{path: 'envs/{{env}}'}]}}]}}]" +
			fmt.Sprintf(template, "{{path}}", "{{path.basename}}"),
	} {
		input := repository{
			"set.yaml": applicationSet(spec), "envs/old/notes.txt": "",
			"envs/prod/web.yaml": web, "envs/prod/config.json": `{"stage": {"name": "PROD"}}`,
			"envs/test/web.yaml": web, "envs/test/config.json": `{"stage": {"name": "TEST"}}`,
		}.read(t)
		assert.Equal(t, []string{"prod/web envs/prod/web.yaml:1", "test/web envs/test/web.yaml:1"}, names(input), name)
		assert.Empty(t, untried(input), name)
	}
}

func TestASetThatCannotBeFollowedIsNamed(t *testing.T) {
	set := func(path string) string {
		return applicationSet("generators: [{clusters: {}}]\n  template: {spec: {source: {path: " + path + "}}}")
	}
	input, _ := repository{"set.yaml": set("charts/app")}.readReleases(t)
	assert.Contains(t, untried(input)[0], "its clusters generator is not followed")
	input, _ = repository{"set.yaml": set("plain"), "plain/web.yaml": web}.readReleases(t)
	assert.Empty(t, untried(input), "plain files are read by themselves")
}

func TestATemplateCannotReadTheMachine(t *testing.T) {
	input := repository{"web.yaml": web, "set.yaml": applicationSet(`goTemplate: true
  generators: [{list: {elements: [{}]}}]
  template: {spec: {source: {chart: web, helm: {values: 'keda: {{ env "HOME" }}'}}}}`)}.read(t)
	assert.Contains(t, untried(input)[0], `function "env" not defined`)
}
