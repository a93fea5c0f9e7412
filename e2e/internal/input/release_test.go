package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recordingHelm stands in for helm. It writes its arguments and its piped values into $CALLS, and
// prints a ScaledObject with the release's name and the value of --set-file. The tests with the tag
// e2e run the real one.
const recordingHelm = `#!/bin/sh
for argument; do
  case $argument in
    --api-versions=*) ;;
    --values=*) { cat "${argument#*=}"; echo; } >>"$CALLS" ;;
    --set-file=*) text=$(cat "${argument##*=}"); echo "${argument%=*}=$text" >>"$CALLS" ;;
    *) echo "$argument" >>"$CALLS" ;;
  esac
  name=$chart chart=$argument
done
echo "---
# Source: app/templates/web.yaml
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: $name}
spec: {scaleTargetRef: {name: web}, triggers: [{type: redis, metadata: {listName: '$text'}}]}"
`

// readReleases reads a repository that has a chart, and returns what helm was last called with.
func (f repository) readReleases(t *testing.T, variables ...string) (input *Input, lastCall string) {
	t.Helper()
	f[".bin/helm"] = recordingHelm
	f["charts/app/Chart.yaml"] = "apiVersion: v2\nname: app\n"
	f["charts/app/templates/web.yaml"] = "kind: ScaledObject\nname: {{ .Release.Name }}"
	f.enter(t)
	bin, err := filepath.Abs(".bin")
	require.NoError(t, err)
	calls := filepath.Join(t.TempDir(), "calls")
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CALLS", calls)
	input, err = Read(Request{Paths: []string{"."}, Variables: variables})
	require.NoError(t, err)
	text, _ := os.ReadFile(calls)
	all := strings.Split(string(text), "template\n")
	return input, all[len(all)-1]
}

const localChart = "{chart: ./charts/app, sourceRef: {kind: GitRepository, name: flux-system}}"

func helmRelease(metadata, chart, more string) string {
	return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", metadata, "spec:\n  chart: {spec: "+chart+"}\n  "+more)
}

func TestAHelmReleaseTakesThePlaceOfItsChart(t *testing.T) {
	input, call := repository{"web.yaml": join(
		object("v1", "ConfigMap", "name: shared, namespace: flux-system", `data: {values.yaml: "from: shared", max: "7", list: jobs}`),
		helmRelease("name: web, namespace: flux-system", localChart, `targetNamespace: shop
  values: {from: inline}
  valuesFrom:
    - {kind: ConfigMap, name: shared}
    - {kind: ConfigMap, name: shared, valuesKey: max, targetPath: scaling.max}
    - {kind: ConfigMap, name: shared, valuesKey: list, targetPath: list}
    - {kind: Secret, name: absent, optional: true}`),
	)}.readReleases(t)
	assert.Equal(t, []string{"shop/shop-web web.yaml:6"}, names(input))
	assert.Contains(t, call, "--namespace=shop\n--skip-tests\nfrom: shared\n{\"from\":\"inline\"}\n--set=scaling.max=7\n--set-file=list=jobs\n--\nshop-web\n")
	assert.Empty(t, input.Untried)
}

func TestAReleaseIsRenderedAsEachClusterPatchesIt(t *testing.T) {
	tree := repository{"apps/web.yaml": helmRelease("name: web", localChart, "releaseName: web-${STAGE}\n  values: {note: '$${KEPT}'}")}
	for _, stage := range []string{"prod", "test"} {
		tree["clusters/"+stage+"/apps.yaml"] = flux("apps", "./apps", "targetNamespace: shop\n  postBuild: {substitute: {STAGE: "+stage+"}}")
	}
	input, call := tree.readReleases(t)
	assert.Equal(t, []string{"shop/web-prod apps/web.yaml:1", "shop/web-test apps/web.yaml:1"}, names(input))
	assert.Contains(t, call, `{"note":"${KEPT}"}`)
}

func TestPostRenderersPatchTheOutput(t *testing.T) {
	patch := `postRenderers: [{kustomize: {patches: [{target: {kind: ScaledObject}, patch: '[{"op": "add", "path": "/spec/maxReplicaCount", "value": 9}]'}]}}]`
	input, _ := repository{"web.yaml": helmRelease("name: web", localChart, patch)}.readReleases(t)
	assert.Contains(t, applied(t, input.Subjects()[0], "ScaledObject web"), `"maxReplicaCount":9`)
}

func TestValuesThatAreNotKnownKeepAReleaseFromPassing(t *testing.T) {
	encrypted := object("v1", "Secret", "name: own", "stringData: {values.yaml: 'ENC[AES256_GCM,data:a]', list: 'ENC[AES256_GCM,data:b]'}\nsops: {}")
	for more, want := range map[string]string{
		"valuesFrom: [{kind: Secret, name: own, optional: true}]":                    `it takes values from the key "values.yaml" of Secret "own"`,
		"valuesFrom: [{kind: ConfigMap, name: absent}]":                              `ConfigMap "absent", which cannot be read from the input`,
		"valuesFrom: [{kind: Secret, name: own, valuesKey: list, targetPath: list}]": "add --var VALUE_OWN_LIST=VALUE",
		"values: {keda: {enabled: '${SCALES}'}}":                                     "add --var SCALES=VALUE",
	} {
		input, _ := repository{"web.yaml": join(helmRelease("name: web", localChart, more), encrypted)}.readReleases(t)
		assert.Empty(t, input.Subjects(), more)
		require.Len(t, input.Untried, 1, more)
		assert.Contains(t, input.Untried[0].Why, want)
	}

	input, _ := repository{"web.yaml": helmRelease("name: web", localChart, "values: {host: 'shop.${DOMAIN}'}")}.readReleases(t)
	assert.Len(t, input.Subjects(), 1, "the variable does not reach the object")
}

func TestASecretsValueIsNeverShown(t *testing.T) {
	input, _ := repository{"web.yaml": join(
		object("v1", "Secret", "name: own", "stringData: {list: Hunter-2000}"),
		helmRelease("name: web", localChart, "valuesFrom: [{kind: Secret, name: own, valuesKey: list, targetPath: list}]"),
	)}.readReleases(t)
	assert.Regexp(t, `"listName":"\w{6}-\d{4}"`, applied(t, input.Subjects()[0], "ScaledObject web"))
	assert.NotContains(t, applied(t, input.Subjects()[0], "ScaledObject web"), "Hunter")
}
