package slip

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hbollon/go-edlib"
	"github.com/samber/lo"
)

//go:generate go run ./listkeys

// keyList has a line for each type of trigger: the type, and each key that any release reads for it.
//
//go:embed keys.txt
var keyList string

var knownKeys = sync.OnceValue(func() map[string][]string {
	known := map[string][]string{}
	for line := range strings.Lines(keyList) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			known[words[0]] = words[1:]
		}
	}
	return known
})

// Key is a key of a trigger's metadata that no release reads, and the one that was meant.
type Key struct{ Written, Meant string }

// InKeys returns the slips in a trigger's metadata. A key that only older releases read is none, and
// neither is one beside the key that it resembles. An external scaler has keys of its own.
func InKeys(triggerType string, metadata map[string]string) (slips []Key) {
	if strings.HasPrefix(triggerType, "external") {
		return nil
	}
	known := lo.FlatMap(knownKeys()[triggerType], func(key string, _ int) []string { return []string{key, key + "FromEnv"} })
	for _, written := range slices.Sorted(maps.Keys(metadata)) {
		if slices.Contains(known, written) {
			continue
		}
		// Underscores and capitals count for nothing, so that queue_length leads to queueLength.
		plain := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(written))
		near := lo.Filter(known, func(key string, _ int) bool {
			return plain == strings.ToLower(key) || inWord(plain, strings.ToLower(key))
		})
		distanceTo := func(key string) int { return edlib.OSADamerauLevenshteinDistance(plain, strings.ToLower(key)) }
		meant := lo.MinBy(near, func(a, b string) bool { return distanceTo(a) < distanceTo(b) })
		if meant != "" && !lo.HasKey(metadata, meant) {
			slips = append(slips, Key{Written: written, Meant: meant})
		}
	}
	return slips
}
