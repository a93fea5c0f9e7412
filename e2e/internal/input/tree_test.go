package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/internal/keda"
)

type repository map[string]string

// enter makes a repository of the files the working directory.
func (f repository) enter(t *testing.T) {
	t.Helper()
	tree := fstest.MapFS{".git/HEAD": {}}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, tree))
	t.Chdir(dir)
}

func (f repository) read(t *testing.T) *Input {
	t.Helper()
	f.enter(t)
	return readPaths(t, ".")
}

func readPaths(t *testing.T, paths ...string) *Input {
	t.Helper()
	input, err := Read(Request{Paths: paths})
	require.NoError(t, err)
	return input
}

func account(input *Input) string { return strings.Join(input.Account, "\n") }

func untried(input *Input) (found []string) {
	for _, u := range input.Untried {
		found = append(found, u.Name+" "+u.Origin+": "+u.Why)
	}
	return found
}

func subjectNamed(t *testing.T, input *Input, name string) subject.Subject {
	t.Helper()
	for _, s := range input.Subjects() {
		if s.Scenario.Name == name {
			return s
		}
	}
	require.Failf(t, "no such subject", "%s is not among %v", name, names(input))
	return subject.Subject{}
}

var web = scaledObject("name: web", "name: web", cron)

func patchOfWeb(spec string) string {
	return object(keda.APIVersion, keda.ScaledObject, "name: web", "spec: {"+spec+"}")
}

func overlays() repository {
	return repository{
		"base/kustomization.yaml":    "resources: [web.yaml]",
		"base/web.yaml":              join(deployment("name: web", "image: web"), web),
		"prod/kustomization.yaml":    "namespace: shop\nresources: [../base]\ncomponents: [../large]\npatches: [{path: patches/min.yaml}]",
		"prod/patches/min.yaml":      patchOfWeb("minReplicaCount: 2"),
		"prod/patches/old.yaml":      web,
		"prod/off.yaml":              web,
		"prod/later/max.yaml":        patchOfWeb("maxReplicaCount: 3"),
		"large/kustomization.yaml":   "kind: Component\npatches: [{path: max.yaml}]",
		"large/max.yaml":             patchOfWeb("maxReplicaCount: 50"),
		"unused/kustomization.yaml":  "kind: Component\npatches: [{path: max.yaml}]",
		"unused/max.yaml":            patchOfWeb("maxReplicaCount: 1"),
		"staging/kustomization.yaml": "namespace: shop\nresources: [../base]",
		"test/kustomization.yaml":    "namespace: test\nresources: [../base]",
	}
}

func TestEachOverlayIsBuiltAndNoPartOfOne(t *testing.T) {
	input := overlays().read(t)
	assert.Equal(t, []string{"shop/web (prod) base/web.yaml:6", "shop/web (staging) base/web.yaml:6", "test/web base/web.yaml:6"}, names(input))
	assert.JSONEq(t, `{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"name": "web"}, "spec": {"minReplicaCount": 2, "maxReplicaCount": 50,
		"scaleTargetRef": {"name": "web"}, "triggers": [{"type": "cron", "metadata": {"timezone": "UTC"}}]}}`, applied(t, input.Subjects()[0], "ScaledObject web"))
	for _, s := range input.Subjects() {
		assert.Equal(t, []string{"Deployment web", "ScaledObject web"}, steps(s))
		assert.Empty(t, s.Supplied)
	}
	assert.Equal(t, []string{
		"left out: components that no kustomization uses (1): unused",
		"left out: files beside a kustomization's own that none uses (3): prod/later/max.yaml, prod/off.yaml, prod/patches/old.yaml",
		"read: 6 objects from 3 kustomizations; ScaledObjects and ScaledJobs to try: 3; not tried: 0",
	}, input.Account)
}

func TestWaysToNameAKustomization(t *testing.T) {
	overlays().enter(t)
	for _, paths := range [][]string{{"prod"}, {"prod/"}, {"prod/kustomization.yaml", "prod/patches/min.yaml"}, {"prod", "./prod"}} {
		assert.Equal(t, []string{"shop/web base/web.yaml:6"}, names(readPaths(t, paths...)), paths)
	}
	assert.Equal(t, []string{"default/web base/web.yaml:6", "shop/web base/web.yaml:6"}, names(readPaths(t, "base", "prod")))
	_, err := Read(Request{Paths: []string{"prod/patches/min.yaml"}})
	assert.EqualError(t, err, "prod/patches/min.yaml: this is a patch, not a whole object; check its kustomization, prod")
}

func TestAKustomizationThatCannotBeBuiltStopsNoOther(t *testing.T) {
	tree := overlays()
	tree["prod/patches/min.yaml"] = "a: 1\n b: 2\n"
	tree["staging/kustomization.yaml"] = "resource: [../base]"
	tree["remote/kustomization.yaml"] = "resources: [https://example.test/org/repo//web]\npatches: [{path: p.yaml, target: {kind: ScaledObject}}]"
	tree["remote/p.yaml"] = patchOfWeb("minReplicaCount: 2")
	tree["certs/kustomization.yaml"] = "resources: [https://example.test/certs.yaml]"
	tree["loop/a/kustomization.yaml"] = "resources: [../b, ../../base]"
	tree["loop/b/kustomization.yaml"] = "resources: [../a]"
	input := tree.read(t)
	assert.Equal(t, []string{"test/web base/web.yaml:6"}, names(input))
	found := untried(input)
	require.Len(t, found, 5)
	assert.Regexp(t, `^loop/a .*cycle detected`, found[0])
	assert.Contains(t, found[2], "prod prod/kustomization.yaml:1: prod cannot be built: prod/patches/min.yaml:2: this is not valid YAML")
	assert.Contains(t, found[3], "remote is built without the remote base https://example.test/org/repo//web")
	assert.Contains(t, found[4], `staging/kustomization.yaml: invalid Kustomization: json: unknown field "resource"`)
	assert.Contains(t, account(input), "certs: the remote base https://example.test/certs.yaml is not fetched")

	_, err := Read(Request{Paths: []string{"remote"}})
	assert.ErrorContains(t, err, "the remote base https://example.test/org/repo//web")
}

func TestNoStandInHidesAReferenceThatTheBuildBreaks(t *testing.T) {
	tree := repository{
		"kustomization.yaml": "namePrefix: prod-\nresources: [web.yaml]",
		"web.yaml":           join(deployment("name: web", "image: web"), web),
	}
	input := tree.read(t)
	assert.Equal(t, []string{"ScaledObject prod-web"}, steps(input.Subjects()[0]))
	assert.Contains(t, contradictions(input), `needs the Deployment "web", which the build renames to "prod-web"`)

	tree["kustomization.yaml"] += "\nconfigurations: [references.yaml]"
	tree["references.yaml"] = "nameReference: [{kind: Deployment, fieldSpecs: [{kind: ScaledObject, path: spec/scaleTargetRef/name}]}]"
	input = tree.read(t)
	assert.Equal(t, []string{"Deployment prod-web", "ScaledObject prod-web"}, steps(input.Subjects()[0]))
	assert.Len(t, input.Account, 1)
}

func TestGeneratedSecrets(t *testing.T) {
	read := func(generator string) subject.Subject {
		return repository{
			"kustomization.yaml": "resources: [web.yaml]\nsecretGenerator: [{name: broker, " + generator + "}]",
			"web.yaml": join(scaledObject("name: web", "name: web", "{type: rabbitmq, authenticationRef: {name: broker}}"),
				object(keda.APIVersion, keda.TriggerAuthentication, "name: broker", "spec: {secretTargetRef: [{parameter: host, name: broker, key: url}]}")),
		}.read(t).Subjects()[0]
	}
	const sameName = ", options: {disableNameSuffixHash: true}"
	assert.Empty(t, read("literals: [url=amqp://mq]"+sameName).Missing)
	assert.NotNil(t, read("literals: ['url=ENC[AES256_GCM,data:abc]']"+sameName).MadeUp, "an encrypted value is of no use")
	hashed := read("literals: [url=amqp://mq]")
	assert.NotEmpty(t, hashed.Contradictions)
	assert.Nil(t, hashed.MadeUp, "production has no Secret of that name either")
}

func TestLimitsHoldInsideABuild(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for _, level := range "123456789" {
		bomb += "a" + string(level) + ": &a" + string(level) + " [" + strings.Repeat("*a"+string(level-1)+",", 9) + "]\n"
	}
	for name, tree := range map[string]repository{
		"a resource":      {"kustomization.yaml": "resources: [a.yaml]", "a.yaml": web + bomb},
		"a kustomization": {"kustomization.yaml": bomb},
		"an inline patch": {"kustomization.yaml": "patches:\n- patch: |\n    " + strings.ReplaceAll(bomb, "\n", "\n    ")},
		"many values":     {"kustomization.yaml": "resources: [a.yaml]", "a.yaml": web + "list: [" + strings.Repeat("1,", build.MaxBuildValues/2) + "]"},
	} {
		tree.enter(t)
		_, err := Read(Request{Paths: []string{"."}})
		assert.ErrorContains(t, err, "the limit of", name)
	}
}

func TestNothingInATreeIsSkippedInSilence(t *testing.T) {
	repository{
		"outside/web.yaml":     web,
		"tree/.cache/web.yaml": web,
		"tree/README.md":       "",
		"tree/package.json":    "{}",
		"tree/api.json":        `{"apiVersion": 1, "kind": "discovery", "ids": [` + strings.Repeat("1,", document.MaxValues) + "1]}",
		"tree/skeleton/a.yaml": "{{- if .on }}\n" + web + "{{- end }}\n",
		"tree/skeleton/b.yaml": "{{- if .on }}\n" + object("v1", "Service", "name: a", "") + "{{- end }}\n",
		"tree/two\nlines":      "",
	}.enter(t)
	for link, target := range map[string]string{"tree/one": "../outside", "tree/two": "../outside", "tree/up": ".", "tree/gone.yaml": "nowhere"} {
		require.NoError(t, os.Symlink(target, link))
	}
	input := readPaths(t, "tree")
	assert.Equal(t, []string{"default/web tree/one/web.yaml:1"}, names(input))
	assert.Equal(t, []string{"tree/skeleton/a.yaml tree/skeleton/a.yaml:1: tree/skeleton/a.yaml:1: " + document.UnrenderedTemplate}, untried(input))
	assert.Equal(t, []string{
		"notice: tree/skeleton/a.yaml:1: " + document.UnrenderedTemplate,
		"notice: tree/skeleton/b.yaml:1: " + document.UnrenderedTemplate,
		"left out: files past a limit, with no sign of a Kubernetes object (1): tree/api.json",
		"left out: files that are not *.yaml, *.yml or *.json (2): tree/README.md, tree/two lines",
		"left out: files without a Kubernetes object (1): tree/package.json",
		"left out: hidden files and directories, and node_modules (1): tree/.cache",
		"left out: what cannot be read (1): tree/gone.yaml (a link to nothing)",
		"read: 1 object from 1 file; ScaledObjects and ScaledJobs to try: 1; not tried: 1",
	}, input.Account)
}

func TestABrokenManifestInATreeStopsTheRun(t *testing.T) {
	for text, want := range map[string]string{
		deployment("name: web", "image: web") + " a: [":  "b.yaml:",
		web + strings.Repeat("a:\n", document.MaxValues): "b.yaml: the input holds more than the limit",
	} {
		repository{"a.yaml": web, "b.yaml": text}.enter(t)
		_, err := Read(Request{Paths: []string{"."}})
		assert.ErrorContains(t, err, want)
	}
}

// chartTree has a script for helm. The tests with the tag e2e run the real one.
func chartTree(t *testing.T, output string) {
	repository{
		"bin/helm":                 "#!/bin/sh\nprintf '%s' '" + output + "'\n",
		"chart/Chart.yaml":         "apiVersion: v2\nname: mail\n",
		"chart/values-prod.yaml":   "a: 1",
		"chart/templates/web.yaml": "{{- if .Values.on }}\n" + web + "{{- end }}\n",
		"other/Chart.yaml":         "apiVersion: v2\nname: other\ntype: library\n",
		"plain.yaml":               scaledObject("name: plain", "name: plain", cron),
	}.enter(t)
	bin, err := filepath.Abs("bin")
	require.NoError(t, err)
	t.Setenv("PATH", bin)
}

func TestAChartsObjectsLieInItsTemplates(t *testing.T) {
	chartTree(t, "---\n# Source: mail/templates/web.yaml\n"+web+"---\n# Source: mail/charts/packed/templates/a.yaml\n"+scaledObject("name: a", "name: a", cron))
	input := readPaths(t, ".")
	assert.Equal(t, []string{"default/web chart/templates/web.yaml:3", "default/a chart/Chart.yaml:1", "default/plain plain.yaml:1"}, names(input))
	assert.Contains(t, account(input), "nor a release names (1): chart/values-prod.yaml")
	assert.Contains(t, account(input), "library charts (1): other")

	input, err := Read(Request{Paths: []string{"chart"}, Helm: helm.Options{Values: []string{"chart/values-prod.yaml"}}})
	require.NoError(t, err)
	assert.Len(t, input.Account, 1)
}

func TestAChartStopsNothingElse(t *testing.T) {
	chartTree(t, "")
	assert.Contains(t, account(readPaths(t, ".")), "the chart chart has no ScaledObject or ScaledJob with these values")

	chartTree(t, "---\n# Source: mail/templates/web.yaml\n"+strings.Replace(web, "keda.sh", "keda.k8s.io", 1))
	assert.Contains(t, untried(readPaths(t, "."))[0], "chart/templates/web.yaml:3: keda.k8s.io is the API group of KEDA v1")

	require.NoError(t, os.Remove("bin/helm"))
	input := readPaths(t, ".")
	assert.Equal(t, []string{"default/plain plain.yaml:1"}, names(input))
	assert.Equal(t, []string{"chart chart/Chart.yaml:1: the chart chart cannot be rendered: helm is not on the PATH; once `helm template chart` works, run this again or pipe that in"}, untried(input))
}

func TestValuesThatWouldGoUnusedAreRefused(t *testing.T) {
	chartTree(t, "")
	_, err := Read(Request{Paths: []string{"plain.yaml"}, Helm: helm.Options{Set: []string{"a=1"}}})
	assert.ErrorContains(t, err, "the input holds none")
	_, err = Read(Request{Paths: []string{"."}, Helm: helm.Options{Values: []string{"gone.yaml"}}})
	assert.EqualError(t, err, "--values gone.yaml: no such file or directory")
}
