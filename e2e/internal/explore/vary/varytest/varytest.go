// Package varytest makes cases and releases for the tests of explore's packages.
package varytest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Apply is a step with a ScaledObject, whose spec has these fields beside its target.
func Apply(fields string) string {
	return fmt.Sprintf("apply: {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: app}, spec: {scaleTargetRef: {name: app}, %s}}", fields)
}

// OnMetricServer is a field of a spec, with a trigger that any metric can reach.
const OnMetricServer = `triggers: [{type: prometheus, metadata: {serverAddress: "${METRIC_SERVER}"}}]`

// These are steps.
const (
	Delete = "delete: {kind: ScaledObject, name: app}"
	Count  = "expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}"
)

// Case takes steps as a scenario file has them, each on one line.
func Case(t testing.TB, steps ...string) vary.Case {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "zz.yaml"), []byte("title: t\nwant: created\nsteps:\n- "+strings.Join(steps, "\n- ")), 0o600))
	all, err := scenarios.Load(dir)
	require.NoError(t, err)
	return vary.CaseOf(all[len(all)-1])
}

// Spec returns that of the case's last manifest, as YAML.
func Spec(c vary.Case) string {
	var object struct{ Spec json.RawMessage }
	_ = json.Unmarshal(c.Steps[c.LastApply()].Apply.JSON, &object) // A case holds only objects.
	text, _ := yaml.JSONToYAML(object.Spec)
	return string(text)
}

// Pairs reads "1.25/2.12.1".
func Pairs(names ...string) (pairs []matrix.Pair) {
	for _, name := range names {
		kubernetes, keda, _ := strings.Cut(name, "/")
		pairs = append(pairs, matrix.Pair{Kubernetes: matrix.Kubernetes{Minor: matrix.Version(kubernetes)}, KEDA: matrix.KEDA{Version: matrix.Version(keda)}})
	}
	return pairs
}

var published = sync.OnceValues(matrix.Published)

// Releases have the CRDs that the published run recorded, and no source.
func Releases(t testing.TB, versions ...matrix.Version) (releases vary.Releases) {
	results, err := published()
	require.NoError(t, err)
	for _, version := range versions {
		require.NotEmpty(t, results.Schemas[version])
		releases = append(releases, vary.Release{Version: version, Schema: results.Schemas[version]})
	}
	return releases
}
