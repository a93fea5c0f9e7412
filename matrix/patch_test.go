package matrix

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKEDAPatchGetsTheSettingsOfItsMinor(t *testing.T) {
	m := builtInMatrix(t)
	for _, patch := range []Version{"2.14.0", "2.17.0", "2.21.1", "2.4.1"} {
		listed, err := m.Select("1.30", string(patch.Minor()))
		require.NoError(t, err)
		pairs, err := m.Select("1.30", string(patch)+","+string(patch.Minor()))
		require.NoError(t, err)

		want := listed[0]
		want.KEDA.Version, want.KEDA.Packages, want.KEDA.OtherPatches = patch, "", nil
		assert.ElementsMatch(t, []Pair{want, listed[0]}, pairs, patch)
	}
}

func TestAKEDAPatchOfAnUnlistedMinorIsRefused(t *testing.T) {
	_, err := builtInMatrix(t).Select("1.30", "2.7.1")
	assert.ErrorContains(t, err, `unknown KEDA version "2.7.1"`)
}

func TestOnlyAllTakesInThePatchesWithAKnownRegression(t *testing.T) {
	m := builtInMatrix(t)
	assert.Contains(t, selected(t, m, "1.30", "all"), "1.30/2.16.1 1.30/2.17.0 1.30/2.17.3")
	assert.Equal(t, "[1.30/2.16.1 1.30/2.17.3]", selected(t, m, "1.30", "2.16-2.17,default"))
}

func TestAPatchByNameIsTheSameFromEverySource(t *testing.T) {
	for keda, want := range map[string]Version{"2.21": "2.21.0", "2.21.2": "", "2.21,2.21.2": "", "2.21.2,2.21": ""} {
		pairs, err := builtInMatrix(t).Select("1.36", keda)
		require.NoError(t, err)
		require.Len(t, pairs, 1)
		assert.Equal(t, want, pairs[0].KEDA.Packages, keda)
	}
}

func TestAKubernetesOlderThanEveryWindowGetsNoGuess(t *testing.T) {
	m := builtInMatrix(t)
	m.KEDA = m.KEDA[len(m.KEDA)-1:]
	_, err := m.Select("1.21", "")
	assert.ErrorContains(t, err, "choose one with --keda")
}
