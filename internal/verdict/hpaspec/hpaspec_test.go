package hpaspec

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAQuantityIsRespelled(t *testing.T) {
	for text, want := range map[string]string{"2.500": "2500m", "2500m": "2500m", "7.000": "7", "512Mi": "512Mi", "2.6": "2600m"} {
		assert.Equal(t, want, Canonical("metrics[external 1].target.averageValue", text))
	}
	assert.Equal(t, "2.500", Canonical("scaleTargetRef.name", "2.500"))
}
