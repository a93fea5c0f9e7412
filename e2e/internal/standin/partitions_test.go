package standin

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPartitions(t *testing.T) {
	partitions, err := ParsePartitions([]string{"12, orders=6", "mails=1"})
	require.NoError(t, err)
	for topic, want := range map[string]int{"orders": 6, "mails": 1, "other": 12} {
		count, isGiven := partitions.Of(topic)
		assert.Equal(t, want, count)
		assert.True(t, isGiven)
	}
	for _, bad := range []string{"0", "1001", "orders", "=6", "orders=many"} {
		_, err := ParsePartitions([]string{bad})
		assert.ErrorContains(t, err, "--kafka-partitions", bad)
	}
}
