package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func planOf(t *testing.T, from, to, via string) (string, error) {
	_, first := pairOf(t, from[:4], from[5:])
	_, last := pairOf(t, to[:4], to[5:])
	var text strings.Builder
	err := Plan(Options{Via: via}, first, last, &text)
	return text.String(), err
}

func TestAPlanSaysWhyItTakesOtherReleases(t *testing.T) {
	text, err := planOf(t, "1.26/2.10", "1.28/2.15", "")
	require.NoError(t, err)
	assert.Equal(t, `Route from 1.26/2.10.1 to 1.28/2.15.1
  start   Kubernetes 1.26 with KEDA 2.10.1
  step 1  Kubernetes 1.26 with KEDA 2.12.1
  step 2  Kubernetes 1.27 with KEDA 2.12.1
  step 3  Kubernetes 1.28 with KEDA 2.12.1
  step 4  Kubernetes 1.28 with KEDA 2.15.1
It goes by KEDA 2.12.1 to stay as near as it can to KEDA's documented windows.
Choose other releases with --via, or go straight with --via none.
`, text)

	text, err = planOf(t, "1.26/2.10", "1.28/2.15", "none")
	require.NoError(t, err)
	assert.NotContains(t, text, "2.12")
	assert.Contains(t, text, "(outside KEDA's documented window)")
}

func TestABadViaIsRefused(t *testing.T) {
	for _, c := range [][4]string{
		{"1.26/2.10", "1.28/2.15", "2.16", "KEDA 2.16.1 is not between 2.10.1 and 2.15.1"},
		{"1.26/2.10", "1.28/2.15", "2.99", "choose from"},
	} {
		_, err := planOf(t, c[0], c[1], c[2])
		require.ErrorIs(t, err, ErrInput)
		require.ErrorContains(t, err, c[3])
	}

	m, from := pairOf(t, "1.26", "2.10")
	_, to := pairOf(t, "1.28", "2.15")
	m.Incompatible = append(m.Incompatible, matrix.Incompatibility{KEDA: "2.13"})
	_, err := newUpgradeRequest(Options{Matrix: m, Via: "2.13"}, from, to)
	require.ErrorContains(t, err, "has an incompatible pair")
}

func TestARouteTakesExactlyTheChosenReleases(t *testing.T) {
	m, from := pairOf(t, "1.24", "2.9")
	_, to := pairOf(t, "1.33", "2.20")
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		var via []string
		for _, release := range m.KEDA {
			if matrix.Range("2.10-2.19").Contains(release.Version) && random.IntN(3) == 0 {
				via = append(via, string(release.Version))
			}
		}
		request, err := newUpgradeRequest(Options{Matrix: m, Via: strings.Join(append(via, "2.20"), ",")}, from, to)
		require.NoError(t, err)
		var taken []string
		for _, pair := range request.route(nil) {
			taken = append(taken, fmt.Sprint(pair.KEDA.Version))
		}
		require.Equal(t, slices.Concat([]string{"2.9.3"}, via, []string{"2.20.2"}), slices.Compact(taken))
	}
}

func pairOf(t *testing.T, kubernetes, keda string) (*matrix.Matrix, matrix.Pair) {
	m, err := matrix.Load("")
	require.NoError(t, err)
	pairs, err := m.Select(kubernetes, keda)
	require.NoError(t, err)
	return m, pairs[0]
}

func TestOnlyAnUpgradeHasARoute(t *testing.T) {
	m, from := pairOf(t, "1.24", "2.10")
	_, to := pairOf(t, "1.30", "2.17")
	require.NoError(t, checkRoute(m, from, to))
	assert.ErrorIs(t, checkRoute(m, to, from), ErrInput)
}
