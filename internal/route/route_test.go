package route

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func pairOf(t *testing.T, kubernetes, keda string) (*matrix.Matrix, matrix.Pair) {
	m, err := matrix.Load("")
	require.NoError(t, err)
	pairs, err := m.Select(kubernetes, keda)
	require.NoError(t, err)
	return m, pairs[0]
}

func TestRouteStaysInsideWindowsWherePossible(t *testing.T) {
	m, from := pairOf(t, "1.24", "2.10")
	_, to := pairOf(t, "1.30", "2.17")
	assert.Equal(t, "[1.24/2.10.1 1.25/2.10.1 1.26/2.10.1 1.26/2.12.1 1.27/2.12.1 1.28/2.12.1 1.28/2.15.1 1.29/2.15.1 1.30/2.15.1 1.30/2.17.3]",
		fmt.Sprint(Best(m, from, to, nil)))
	assert.NotContains(t, fmt.Sprint(Best(m, from, to, []matrix.Version{"2.15.1"})), "2.15")
}

func TestEveryRouteTakesLegalSteps(t *testing.T) {
	m, _ := pairOf(t, "1.26", "")
	all, err := m.Select("all", "all")
	require.NoError(t, err)
	random, routes := rand.New(rand.NewPCG(5, 8)), 0
	for range 400 {
		from, to := all[random.IntN(len(all))], all[random.IntN(len(all))]
		if from.Kubernetes.Minor.Compare(to.Kubernetes.Minor) > 0 || from.KEDA.Version.Compare(to.KEDA.Version) > 0 || cost(m, from) == forbidden || cost(m, to) == forbidden {
			continue
		}
		routes++
		steps := Best(m, from, to, nil)
		require.Equal(t, []matrix.Pair{from, to}, []matrix.Pair{steps[0], steps[len(steps)-1]})
		for i, step := range steps[1:] {
			moved := [2]int{minorNumber(step.Kubernetes.Minor) - minorNumber(steps[i].Kubernetes.Minor), step.KEDA.Version.Compare(steps[i].KEDA.Version)}
			require.Contains(t, [][2]int{{1, 0}, {0, 1}}, moved, "%v", steps)
			require.Nil(t, m.ExpectedIncompatibility(step.Kubernetes.Minor, step.KEDA.Version), "%v", steps)
		}
	}
	assert.Greater(t, routes, 20)
}

func TestAGridOfEveryVersionGivesTheRoutesOfBest(t *testing.T) {
	m, _ := pairOf(t, "1.26", "")
	// "all" adds patches that the matrix does not list, and no route may go by those.
	pairs, err := m.Select("1.26", "all")
	require.NoError(t, err)
	var releases []matrix.KEDA
	for _, pair := range pairs {
		releases = append(releases, pair.KEDA)
	}
	require.Greater(t, len(releases), len(m.KEDA))

	grid := NewGrid(m, m.Kubernetes, releases)
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		start := Position{random.IntN(len(m.Kubernetes)), random.IntN(len(releases))}
		end := Position{start.Row + random.IntN(len(m.Kubernetes)-start.Row), start.Column + random.IntN(len(releases)-start.Column)}
		from := matrix.Pair{Kubernetes: m.Kubernetes[start.Row], KEDA: releases[start.Column]}
		to := matrix.Pair{Kubernetes: m.Kubernetes[end.Row], KEDA: releases[end.Column]}
		assert.Equal(t, Best(m, from, to, nil), grid.Route(start, end), "%s to %s", from, to)
	}
}
