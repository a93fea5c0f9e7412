package build

import (
	"slices"

	"github.com/samber/lo"
)

// A repository holds several versions of an object, and seldom says which of them share a cluster.
// So an object goes with the versions that lie nearest to it.

// nearness holds the measures by which two bundles are near each other, the weightiest first.
type nearness [4]int

func nearnessOf(a, b *Bundle) nearness {
	if a == b {
		return nearness{1}
	}
	sameCluster := commonStart(a.clusterDirectories(), b.clusterDirectories())
	samePath := commonStart(a.directories, b.directories)
	// This brings apps/prod and infra/prod together.
	sameNames := lo.CountBy(slices.Concat(a.directories, a.clusterDirectories()), func(name string) bool {
		return slices.Contains(b.directories, name) || slices.Contains(b.clusterDirectories(), name)
	})
	return nearness{0, sameCluster, samePath, sameNames}
}

func (n nearness) exceeds(other nearness) bool { return slices.Compare(n[:], other[:]) > 0 }

// clusterDirectories are the names on the way to the first deployer that leads to the bundle.
func (b *Bundle) clusterDirectories() []string {
	if b.firstDeployer == nil {
		return nil
	}
	return b.firstDeployer.Bundle.directories
}

func commonStart(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

// Nearest keeps the objects that are nearest to a bundle.
func Nearest(objects []*Object, to *Bundle) (kept []*Object) {
	var best nearness
	for _, o := range objects {
		switch near := nearnessOf(o.Bundle, to); {
		case near.exceeds(best):
			best = near
			kept = []*Object{o}
		case near == best:
			kept = append(kept, o)
		}
	}
	return kept
}

// BelongsElsewhere reports whether o is from another overlay of the subject's base, or lies nearer
// to another version of the subject. To take it would hide that the subject's own environment lacks it.
func (inv *Inventory) BelongsElsewhere(o, subject *Object) bool {
	if o.Bundle == subject.Bundle {
		return false
	}
	for file := range subject.Bundle.objectFiles {
		if o.Bundle.objectFiles[file] {
			return true
		}
	}
	return inv.isNearerToAnother(o, subject)
}

// isNearerToAnother reports whether o lies nearer to another version of the subject than to this one.
func (inv *Inventory) isNearerToAnother(o, subject *Object) bool {
	near := nearnessOf(o.Bundle, subject.Bundle)
	return slices.ContainsFunc(inv.Versions[subject.ID()], func(other *Object) bool {
		return nearnessOf(o.Bundle, other.Bundle).exceeds(near)
	})
}
