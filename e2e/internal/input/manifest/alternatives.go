package manifest

import (
	"bytes"
	"maps"
	"slices"
)

// A repository holds several versions of an object, and seldom says which of them share a cluster.
// A subject takes the version that lies nearest to it, and is tried with each that is as near.

// maxAlternatives bounds the tries of one object.
const maxAlternatives = 20

// nearness compares two bundles by, in this order: being one; the directories that their Flux
// entries share, and that they share; and other directories of one name, as apps/prod and infra/prod.
type nearness [4]int

func nearnessOf(a, b *bundle) nearness {
	if a == b {
		return nearness{1}
	}
	own, others := a.directories, b.directories
	ownEntry, otherEntry := a.entryDirectories(), b.entryDirectories()
	namesakes := 0
	for _, names := range [][]string{own, ownEntry} {
		for _, name := range names {
			if slices.Contains(others, name) || slices.Contains(otherEntry, name) {
				namesakes++
			}
		}
	}
	return nearness{0, commonStart(ownEntry, otherEntry), commonStart(own, others), namesakes}
}

func (n nearness) exceeds(other nearness) bool { return slices.Compare(n[:], other[:]) > 0 }

func (b *bundle) entryDirectories() []string {
	if b.entry == nil {
		return nil
	}
	return b.entry.bundle.directories
}

func commonStart(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

// nearest keeps the documents that are nearest to a bundle.
func nearest(documents []*document, to *bundle) (kept []*document) {
	var best nearness
	for _, d := range documents {
		switch near := nearnessOf(d.bundle, to); {
		case near.exceeds(best):
			best, kept = near, []*document{d}
		case near == best:
			kept = append(kept, d)
		}
	}
	return kept
}

// belongsElsewhere reports a document of another overlay of the subject's base, or one that lies
// nearer to another version of the subject. Taking it would hide that the subject's own lacks it.
func (s *dependencies) belongsElsewhere(d *document) bool {
	own := s.subject.bundle
	if d.bundle == own {
		return false
	}
	for file := range own.written {
		if d.bundle.written[file] {
			return true
		}
	}
	return s.isNearerToAnother(d, s.subject)
}

// isNearerToAnother reports whether a document lies nearer to another version of an object than to this.
func (inv *inventory) isNearerToAnother(d, object *document) bool {
	near := nearnessOf(d.bundle, object.bundle)
	return slices.ContainsFunc(inv.versions[object.identity()], func(other *document) bool {
		return nearnessOf(d.bundle, other.bundle).exceeds(near)
	})
}

// find returns the version of an object in the subject's namespace that goes with the subject.
func (s *dependencies) find(group, kind, name string) *document {
	if own := s.findInGroup(s.namespaces(), group, kind, name); own != nil {
		return own
	}
	if s.isRenamed(group, kind, name) {
		return nil
	}
	return s.choose(s.versions[identify(group, kind, s.namespace, name)])
}

// isRenamed is for an object that the subject's build lacks. kustomize does not know the references
// in KEDA's objects, so a prefix or a hash breaks them, and no stand-in may hide that.
func (s *dependencies) isRenamed(group, kind, name string) bool {
	b := s.subject.bundle
	renamed := b.renamed[identify(group, kind, s.namespace, name)]
	if renamed != "" {
		b.notice("%s: %s %q needs the %s %q, which the build renames to %q; tell kustomize of that reference with a nameReference under `configurations`",
			b.place, s.subject.kind, s.subject.name, kind, name, renamed)
	}
	return renamed != ""
}

func (s *dependencies) findInGroup(namespaces []string, group, kind, name string) *document {
	isOutside := func(d *document) bool { return d.bundle.group() != s.subject.bundle.group() }
	for _, namespace := range namespaces {
		versions := slices.Clone(s.versions[identify(group, kind, namespace, name)])
		if d := s.choose(slices.DeleteFunc(versions, isOutside)); d != nil {
			return d
		}
	}
	return nil
}

func (s *dependencies) findInKEDAsNamespace(group, kind, name string) *document {
	for _, namespace := range s.clusterNamespaces {
		if d := s.choose(s.versions[identify(group, kind, namespace, name)]); d != nil {
			return d
		}
	}
	return nil
}

// choose takes the first of the nearest versions, and leaves the others to further tries.
func (s *dependencies) choose(versions []*document) *document {
	for _, d := range versions {
		if _, isKnown := s.considered[d]; !isKnown {
			s.considered[d] = false
		}
	}
	left := nearest(versions, s.subject.bundle)
	if slices.ContainsFunc(left, s.belongsElsewhere) {
		left = nearest(slices.DeleteFunc(slices.Clone(versions), s.belongsElsewhere), s.subject.bundle)
	}
	for _, taken := range slices.Concat(s.chosen, s.borrowed) {
		left = nearest(left, taken.bundle)
	}
	if len(left) == 0 {
		return nil
	}
	var distinct []*document
	for _, d := range left {
		s.considered[d] = true
		if !slices.ContainsFunc(distinct, d.equals) {
			distinct = append(distinct, d)
		}
	}
	if len(distinct) > 1 {
		for _, other := range distinct[1:] {
			s.alternatives = append(s.alternatives, append(slices.Clone(s.chosen), other))
		}
		s.chosen = append(slices.Clone(s.chosen), distinct[0])
	}
	return distinct[0]
}

func (d *document) equals(other *document) bool {
	return d.convert() == nil && other.convert() == nil && bytes.Equal(d.object.JSON, other.object.JSON)
}

// competesWith reports whether a ScaledObject or an HPA that makes one of the subject's claims is
// deployed beside it. One that comes with its own version of the target is an alternative.
func (s *dependencies) competesWith(d *document) bool {
	if d.identity() == s.subject.identity() || d.bundle.group() != s.subject.bundle.group() {
		return false
	}
	targets := s.versions[targetOf(d).identity()]
	own := nearest(targets, s.subject.bundle)
	sharesTarget := len(targets) == 0 || slices.ContainsFunc(nearest(targets, d.bundle), func(t *document) bool { return slices.Contains(own, t) })
	return sharesTarget && s.findInGroup([]string{d.identity().namespace}, d.group(), d.kind, d.name) == d
}

// passedOver returns the alternatives that no subject was tried with.
func (p *planner) passedOver() (origins []string) {
	found := map[string]bool{}
	for d, wasTaken := range p.considered {
		isTaken := func(other *document) bool { return p.considered[other] && d.equals(other) }
		if !wasTaken && !d.isScalable() && !slices.ContainsFunc(p.versions[d.identity()], isTaken) {
			found[d.origin()] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}
