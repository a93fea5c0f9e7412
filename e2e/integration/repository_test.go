//go:build e2e && linux

package integration_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func useHelm(t *testing.T) {
	helm := newServerRoom(t).install("kubernetes-helm=3.19.0")
	t.Setenv("PATH", filepath.Join(helm, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, variable := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
}

func TestCheckARepository(t *testing.T) {
	useHelm(t)
	const repository = "../../examples/gitops"
	run := checkOnNewest(t, repository, "--load", "0,1000")
	require.Equal(t, 0, run.status, run.output)
	want := map[string]string{
		"shop/mailer":          "0:0 1000:12",
		"marketing/newsletter": "0:0 1000:6",
		"shop/thumbnails":      "0:0 1000:20",
		"shop/orders (" + repository + "/apps/production)": "0:2 1000:40",
		"shop/orders (" + repository + "/apps/staging)":    "0:0 1000:5",
	}
	assert.Equal(t, want, lo.MapValues(run.cells, func(cell matrix.Cell, _ string) string { return replicasByLoad(cell) }), run.output)
	assert.Contains(t, run.output, "are tried with --operator-env KEDA_HTTP_DEFAULT_TIMEOUT=10000")
}

const remoteRelease = `apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: shop, namespace: shop}
spec: {url: %q}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: receipts, namespace: shop}
spec:
  chart:
    spec: {chart: mailer, version: 1.x, sourceRef: {kind: HelmRepository, name: shop}}
  values: {maxReplicas: 9, keda: {enabled: true}}
`

func TestARemoteChartIsFetchedOnlyOnRequest(t *testing.T) {
	useHelm(t)
	served := t.TempDir()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		http.FileServer(http.Dir(served)).ServeHTTP(w, request)
	}))
	defer server.Close()
	for _, args := range [][]string{{"package", "../../examples/gitops/charts/mailer", "--destination", served}, {"repo", "index", served, "--url", server.URL}} {
		output, err := exec.Command("helm", args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	release := fmt.Sprintf(remoteRelease, server.URL)

	without := runOnCheckPair(t, release, "check", "-")
	assert.Equal(t, 3, without.status, without.output)
	assert.Contains(t, without.output, "--fetch-charts")
	require.Zero(t, requests.Load())

	with := runOnCheckPair(t, release, "check", "-", "--fetch-charts", "--load", "1000")
	assert.Zero(t, with.status, with.output)
	assert.Equal(t, "1000:9", replicasByLoad(with.cells["shop/receipts"]), with.output)
}

// The two environments differ only in a ClusterTriggerAuthentication, of which a cluster holds one.
func TestUpgradeOfTwoEnvironments(t *testing.T) {
	status, output := rehearse(t, "environments", "1.30/2.12.1", "1.30/2.20.2", "--via", "none", "--load", "none")
	require.NotZero(t, status, output)
	assert.Regexp(t, `exist at the start\n  shop/web \(\S+/broken/web.yaml\) `, output)
	assert.Regexp(t, `Fine: .*\n  shop/web \(\S+/sound/web.yaml\) `, output)
	assert.Regexp(t, `Inconclusive\n  shop/later .*\n +not-run: not tried: there is no value for \$\{MAX\}`, output)
	assert.Regexp(t, `warning: FlowSchema keda .* use flowcontrol.apiserver.k8s.io/v1\n`, output)
}
