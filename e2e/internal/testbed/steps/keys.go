package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// unmatchedKeys sorts what KEDA logged in no fixed order, and notes which keys have no value.
// It needs no wait: KEDA logs them as it builds a scaler, which is before it reads it.
func unmatchedKeys(logged []kedalog.UnmatchedKey, triggers []keda.Trigger) []trace.UnmatchedKey {
	var keys []trace.UnmatchedKey
	for _, key := range logged {
		blank := slices.ContainsFunc(triggers, func(t keda.Trigger) bool {
			value, present := t.Metadata[key.Key]
			return t.Type == key.Type && present && strings.TrimSpace(value) == ""
		})
		keys = append(keys, trace.UnmatchedKey{Type: key.Type, Key: key.Key, Words: key.Words, Blank: blank})
	}
	slices.SortFunc(keys, func(a, b trace.UnmatchedKey) int { return cmp.Compare(a.Words, b.Words) })
	return keys
}
