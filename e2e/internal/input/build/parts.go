package build

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// withoutParts drops what is deployed only as a part of something else: the files, bases and
// components of a kustomization, and the charts' values.
func (r *builder) withoutParts(candidates []files.Candidate) []files.Candidate {
	parts := map[string]bool{}
	components := map[string]bool{}
	for _, c := range candidates {
		if c.Form != files.Kustomization {
			continue
		}
		outline := r.outline(c.Real)
		components[c.Real] = outline.IsComponent
		for path := range outline.Uses {
			// Two kustomizations that include each other are both built, so that the error shows.
			isCycle := files.KustomizationIn(path) != "" && r.outline(path).Uses[c.Real]
			parts[path] = parts[path] || !isCycle
		}
	}
	for _, file := range r.Helm.Values {
		parts[files.Real(file)] = true
	}
	return lo.Reject(candidates, func(c files.Candidate, _ int) bool {
		// A base that the user names is built in its own right.
		mayBePart := c.Form == files.Plain || c.Form == files.Kustomization && !c.IsNamed
		return components[c.Real] || parts[c.Real] && mayBePart
	})
}

// withoutStrays drops the files that lie among a kustomization's own, and that none uses. They are
// not deployed, and many are patches. It also accounts for the components that none uses.
func (r *builder) withoutStrays(bundles []*Bundle, candidates []files.Candidate) (kept []*Bundle) {
	used := map[string]bool{}
	holdsUsedFile := map[string]bool{}
	for _, b := range bundles {
		if b.Form == files.Kustomization {
			used[b.real] = true
		}
		for path := range b.uses {
			used[path] = true
			if b.Form == files.Kustomization && files.KustomizationIn(path) == "" {
				holdsUsedFile[filepath.Dir(path)] = true
			}
		}
	}
	isKustomization := map[string]bool{}
	isNamed := map[string]bool{}
	for _, c := range candidates {
		isNamed[c.Real] = c.IsNamed
		isKustomization[c.Real] = c.Form == files.Kustomization
		if c.Form == files.Kustomization && !used[c.Real] {
			r.LeftOut.Add("components that no kustomization uses", c.Path)
		}
	}
	for _, file := range r.Helm.Values {
		used[files.Real(file)] = true
	}
	r.LeftOut.Forget(used)

	isStray := func(b *Bundle) bool {
		dir := filepath.Dir(b.real)
		isBelowKustomization := slices.ContainsFunc(files.Upwards(dir), func(above string) bool { return isKustomization[above] })
		return isKustomization[dir] || isBelowKustomization && (holdsUsedFile[dir] || b.holdsPatch())
	}
	for _, b := range bundles {
		switch {
		case b.Form != files.Plain || b.Place == StdinName:
		case isNamed[b.real]:
			b.err = cmp.Or(r.refusePatch(b), b.err)
		case isStray(b):
			r.LeftOut.Add("files beside a kustomization's own that none uses", b.Place)
			continue
		}
		kept = append(kept, b)
	}
	return kept
}

// holdsPatch reports a ScaledObject or ScaledJob that cannot be meant as a whole one.
func (b *Bundle) holdsPatch() bool {
	return slices.ContainsFunc(b.Objects, func(o *Object) bool { return o.IsScalable() && !o.HasTargetAndTriggers() })
}

// refusePatch is for a file that is named without its kustomization, as by a hook for changed files.
func (r *builder) refusePatch(b *Bundle) error {
	for _, dir := range files.Upwards(filepath.Dir(b.real)) {
		if files.KustomizationIn(dir) != "" && r.outline(dir).Patches[b.real] {
			return fmt.Errorf("%s: this is a patch, not a whole object; check its kustomization, %s", b.Place, b.shown(dir))
		}
	}
	return nil
}
