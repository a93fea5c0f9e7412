package engine

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// helmByVersion stands in for helm, and gives one object a maximum that depends on Kubernetes. Only 1.24 gets the others.
const helmByVersion = `#!/bin/sh
for argument; do case $argument in --kube-version=*) version=${argument#*=1.};; esac; done
echo "---
# Source: shop/templates/all.yaml
{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}, spec: {maxReplicaCount: ${version%.0}}}"
[ "$version" != 24.0 ] || echo "---
{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: old}}
---
{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: web}}"
`

func readChartFor(t *testing.T, minors ...matrix.Version) (*Input, []matrix.Pair) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"helm": {Data: []byte(helmByVersion), Mode: 0o755}, "shop/Chart.yaml": {Data: []byte("name: shop")}}))
	t.Setenv("PATH", dir)
	pairs := lo.Map(minors, func(minor matrix.Version, _ int) matrix.Pair {
		return matrix.Pair{Kubernetes: matrix.Kubernetes{Minor: minor}}
	})
	input, err := ReadInput(Manifests{Paths: []string{filepath.Join(dir, "shop")}}, Options{}, pairs)
	require.NoError(t, err)
	return input, pairs
}

func TestEachPairGetsWhatItsKubernetesWouldRender(t *testing.T) {
	input, pairs := readChartFor(t, "1.24", "1.30")
	on := func(minor matrix.Version) map[string]*subject {
		own := lo.Filter(input.subjectsOn(pairs), func(s *subject, _ int) bool { return s.isFor(minor) })
		require.Len(t, own, 2, "an API that only 1.24 is given has not gone there")
		return lo.KeyBy(own, func(s *subject) string { return s.Name })
	}
	assert.Equal(t, 24, *on("1.24")["default/web"].ReadSubject().Spec.MaxReplicaCount)
	assert.Equal(t, 30, *on("1.30")["default/web"].ReadSubject().Spec.MaxReplicaCount)
	assert.Empty(t, on("1.24")["default/old"].unplayed)
	assert.Equal(t, "not tried: the input deploys it on Kubernetes 1.24, and not on this one", on("1.30")["default/old"].unplayed)
}

func TestARehearsalNamesWhatALaterKubernetesRendersOtherwise(t *testing.T) {
	input, route := readChartFor(t, "1.24", "1.25")
	changed := input.renderedOtherwise(route)
	require.Len(t, changed, 1)
	assert.Equal(t, "default/web (as rendered for 1.25)", changed[0].Name)
	assert.Empty(t, input.renderedOtherwise(route[:1]))
}
