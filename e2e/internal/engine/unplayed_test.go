package engine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

const unplayedInput = `{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}, spec: {maxReplicaCount: "${MAX}"}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: keda}}
`

func readUnplayed(t *testing.T, failOn ...string) *Input {
	input, err := ReadInput(Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(unplayedInput), FailOn: failOn}, Options{}, nil)
	require.NoError(t, err)
	return input
}

func TestNoFailOnMakesAPassOrAFindingOfWhatWasNotTried(t *testing.T) {
	for _, failOn := range [][]string{nil, {"crash"}, {"inconclusive"}} {
		input := readUnplayed(t, failOn...)
		subjects := input.untried(input.Untried)
		require.Len(t, subjects, 1)
		cell := matrix.Cell{Outcome: matrix.NotRun}
		subjects[0].expect(&cell)
		assert.Equal(t, matrix.Cell{Outcome: matrix.NotRun, Verdict: matrix.VerdictInconclusive, Origin: "stdin:1", Reason: "not-tried"}, cell)
		assert.Contains(t, subjects[0].unplayed, "not tried: there is no value for ${MAX}")
	}
}

func TestARemovedAPIWarnsOnThePairsThatLackIt(t *testing.T) {
	before := matrix.Pair{Kubernetes: matrix.Kubernetes{Minor: "1.31"}}
	after := matrix.Pair{Kubernetes: matrix.Kubernetes{Minor: "1.32"}}
	assert.Empty(t, readUnplayed(t).outdated([]matrix.Pair{before}))
	for _, c := range []struct {
		kubernetes matrix.Version
		failOn     []string
		warnings   []matrix.Warning
		verdict    matrix.Verdict
	}{
		{"1.31.9", []string{"removed-api"}, nil, matrix.VerdictOK},
		{"1.32.0", nil, []matrix.Warning{matrix.RemovedAPI}, matrix.VerdictOK},
		{"1.33.1", []string{"removed-api"}, []matrix.Warning{matrix.RemovedAPI}, matrix.VerdictUnexpected},
	} {
		subjects := readUnplayed(t, c.failOn...).outdated([]matrix.Pair{before, after})
		require.Len(t, subjects, 1)
		cell := matrix.Cell{Kubernetes: c.kubernetes}
		subjects[0].expect(&cell)
		assert.Equal(t, c.warnings, cell.Warnings, c.kubernetes)
		assert.Equal(t, c.verdict, cell.Verdict, c.kubernetes)
	}
}
