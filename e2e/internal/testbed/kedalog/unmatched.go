package kedalog

import (
	"regexp"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// UnmatchedKey is a key of a trigger's metadata that KEDA's parser took no value from.
type UnmatchedKey struct {
	// Type is the trigger's, and Words are KEDA's.
	Type, Key, Words string
}

// unmatchedKeyMessage ends in the trigger's name, if it has one.
var unmatchedKeyMessage = regexp.MustCompile(`^Unmatched input property (.+?) in scaler (\S+)(?: \(.*\))?$`)

// UnmatchedKeys returns the distinct unmatched keys of a ScaledObject or ScaledJob.
func (j *Journal) UnmatchedKeys(ref kube.Ref) []UnmatchedKey {
	j.lock.Lock()
	defer j.lock.Unlock()
	return slices.Clone(j.in(ref.Namespace).unmatched[objectKey{ref.Kind, ref.Name}])
}

func (n *namespace) addUnmatchedKey(e entry) {
	match := unmatchedKeyMessage.FindStringSubmatch(e.message)
	found := UnmatchedKey{Type: match[2], Key: match[1], Words: e.message}
	object := objectKey{e.typeField, e.name}
	// The list needs no limit, since an object has only so many keys.
	if !slices.Contains(n.unmatched[object], found) {
		n.unmatched[object] = append(n.unmatched[object], found)
	}
}
