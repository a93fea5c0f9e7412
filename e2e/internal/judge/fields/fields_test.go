package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMissingIgnoresValuesThatWereOnlyRespelled(t *testing.T) {
	assert.Equal(t, []string{"spec.triggers[0].new"}, Missing("",
		[]byte(`{"spec":{"cpu":"0.5","unset":null,"triggers":[{"type":"cpu","new":"x"}]}}`),
		[]byte(`{"spec":{"cpu":"500m","triggers":[{"type":"cpu"}]}}`)))
}
