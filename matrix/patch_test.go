package matrix

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKEDAPatchGetsTheSettingsOfItsMinor(t *testing.T) {
	m := builtInMatrix(t)
	for _, patch := range []Version{"2.14.0", "2.17.0", "2.21.2", "2.4.1"} {
		listed, err := m.Select("1.30", string(patch.Minor()))
		require.NoError(t, err)
		pairs, err := m.Select("1.30", string(patch)+","+string(patch.Minor()))
		require.NoError(t, err)

		want := listed[0]
		want.KEDA.Version = patch
		assert.ElementsMatch(t, []Pair{want, listed[0]}, pairs, patch)
	}
}

func TestAKEDAPatchOfAnUnlistedMinorIsRefused(t *testing.T) {
	_, err := builtInMatrix(t).Select("1.30", "2.7.1")
	assert.ErrorContains(t, err, `unknown KEDA version "2.7.1"`)
}
