package slip

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSlipsInNames(t *testing.T) {
	for written, name := range map[string]string{
		"targt-typo": "target-typo", "order": "orders", "wbe": "web", "order_worker": "order-worker", "orderworker": "order-worker", "Orders": "orders",
		"notifcatons": "notifications",
	} {
		assert.True(t, InName(written, name), written)
	}
	for written, name := range map[string]string{
		"orders": "orders", "worker-1": "worker-2", "worker": "worker2", "orders-eu": "orders-us", "api": "app", "reader": "leader", "shard-a": "shard-b",
		"queuea": "queueb", "web": "web-worker", "app-1-1": "app-11", "": "a",
	} {
		assert.False(t, InName(written, name), written)
	}
}

func TestSlipsInKeys(t *testing.T) {
	for written, meant := range map[string]string{
		"queueLenght": "queueLength", "queuelength": "queueLength", "queue_length": "queueLength", "queueURLFormEnv": "queueURLFromEnv", "queueUrl": "queueURL",
	} {
		assert.Equal(t, []Key{{written, meant}}, InKeys("aws-sqs-queue", map[string]string{written: "5"}))
	}
	for why, sound := range map[string]struct {
		triggerType string
		keys        []string
	}{
		"it is retired":               {"prometheus", []string{"metricName", "cortexOrgID"}},
		"it resembles nothing":        {"redis", []string{"queueLenght", "note"}},
		"the right one is there too":  {"prometheus", []string{"query", "querry"}},
		"the scaler is the user's":    {"external", []string{"scalerAddres"}},
		"the type is not known":       {"future", []string{"queueLenght"}},
		"its first letter is another": {"rabbitmq", []string{"vhost"}},
	} {
		metadata := lo.Associate(sound.keys, func(key string) (string, string) { return key, "5" })
		assert.Empty(t, InKeys(sound.triggerType, metadata), why)
	}
}

func TestNoKeyThatAReleaseReadsIsASlip(t *testing.T) {
	require.Greater(t, len(knownKeys()), 60)
	for triggerType, keys := range knownKeys() {
		for _, key := range keys {
			assert.Empty(t, InKeys(triggerType, map[string]string{key: "a"}))
			assert.Empty(t, InKeys(triggerType, map[string]string{key + "FromEnv": "a"}))
		}
	}
}

func TestTwoSwappedLettersAreASlip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, key := range knownKeys()["kafka"] {
		letters := []byte(key)
		at := 1 + random.IntN(max(len(key)-2, 1))
		if len(key) < 4 || strings.EqualFold(key[at:at+1], key[at+1:at+2]) {
			continue
		}
		letters[at], letters[at+1] = letters[at+1], letters[at]
		slips := InKeys("kafka", map[string]string{string(letters): "a"})
		require.Len(t, slips, 1, string(letters))
		assert.True(t, strings.EqualFold(key, slips[0].Meant), slips)
	}
}
