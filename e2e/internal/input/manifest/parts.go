package manifest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/kustomize"
)

// withoutParts drops what a kustomization is made from, and the charts' values.
func (r *reader) withoutParts(candidates []candidate) []candidate {
	parts, components := map[string]bool{}, map[string]bool{}
	for _, c := range candidates {
		if c.form == kustomization {
			outline := r.targetOf(c.Real, kustomize.Target{}).Outline()
			components[c.Real] = outline.IsComponent
			for path := range outline.Uses {
				// Two that include each other are built, so that the error shows.
				parts[path] = parts[path] || kustomize.FileIn(path) == "" || !r.targetOf(path, kustomize.Target{}).Outline().Uses[c.Real]
			}
		}
	}
	for _, file := range r.Helm.Values {
		parts[realOr(file)] = true
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool {
		return components[c.Real] || parts[c.Real] && (c.form == plainFile || c.form == kustomization && !c.isNamed)
	})
}

// withoutStrays drops the files that lie among a kustomization's own, and that none uses. They are
// not deployed, and many are patches. It also accounts for the components that none uses.
func (r *reader) withoutStrays(bundles []*bundle, candidates []candidate) []*bundle {
	used, inUse := map[string]bool{}, map[string]bool{}
	for _, b := range bundles {
		if b.form == kustomization {
			used[b.real] = true
		}
		for path := range b.uses {
			used[path] = true
			if kustomize.FileIn(path) == "" {
				inUse[filepath.Dir(path)] = true
			}
		}
	}
	roots, named := map[string]bool{}, map[string]bool{}
	for _, c := range candidates {
		named[c.Real] = c.isNamed
		if c.form == kustomization {
			roots[c.Real] = true
		}
		if c.form == kustomization && !used[c.Real] {
			r.leftOut.add("components that no kustomization uses", c.Path)
		}
	}
	for _, file := range r.Helm.Values {
		used[realOr(file)] = true
	}
	r.leftOut.forget(used)
	return slices.DeleteFunc(bundles, func(b *bundle) bool {
		if b.form != plainFile || b.place == stdinName {
			return false
		}
		dir := filepath.Dir(b.real)
		if named[b.real] {
			b.err = cmp.Or(r.refusePatch(b), b.err)
			return false
		}
		isStray := roots[dir] || slices.ContainsFunc(upwards(dir), func(above string) bool { return roots[above] }) && (inUse[dir] || b.holdsPatch())
		if isStray {
			r.leftOut.add("files beside a kustomization's own that none uses", b.place)
		}
		return isStray
	})
}

// holdsPatch reports a ScaledObject or ScaledJob that cannot be meant as a whole one.
func (b *bundle) holdsPatch() bool {
	return slices.ContainsFunc(b.documents, func(d *document) bool {
		hasTarget := child(d.node, "spec", "scaleTargetRef") != nil || child(d.node, "spec", "jobTargetRef") != nil
		return d.isScalable() && (!hasTarget || triggersOf(d) == nil)
	})
}

// refusePatch is for a file that is named without its kustomization, as by a hook for changed files.
func (r *reader) refusePatch(b *bundle) error {
	for _, dir := range upwards(filepath.Dir(b.real)) {
		if kustomize.FileIn(dir) != "" && r.targetOf(dir, kustomize.Target{}).Outline().Patches[b.real] {
			return fmt.Errorf("%s: this is a patch, not a whole object; check its kustomization, %s", b.place, shown(b.place, b.real, dir))
		}
	}
	return nil
}
