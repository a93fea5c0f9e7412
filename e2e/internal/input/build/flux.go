package build

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// maxFluxDepth bounds a chain of Flux Kustomizations that deploy one another.
const maxFluxDepth = 10

// fluxSpec is the spec of a Flux Kustomization, apart from its own variables.
type fluxSpec struct {
	kustomize.Edits
	Path      string
	SourceRef *struct{ Name string }
	PostBuild struct{ SubstituteFrom []struct{ Kind, Name string } }
}

func fluxSpecOf(o *Object) (fluxSpec, error) {
	var view struct{ Spec fluxSpec }
	text, err := o.JSON()
	if err == nil {
		err = json.Unmarshal(text, &view)
	}
	return view.Spec, err
}

// followFlux builds what each Flux Kustomization deploys, in place of the same files read plainly.
// One may patch another or hold its variables, so it goes on until a round changes nothing.
func (r *builder) followFlux(plain []*Bundle) []*Bundle {
	bundles := plain
	built := map[string]*Bundle{}
	for range maxFluxDepth {
		var deployed []*Bundle
		inv := newInventory(bundles)
		for _, o := range inv.Objects {
			if b := r.deployedBy(o, inv, built); b != nil && !slices.Contains(deployed, b) {
				deployed = append(deployed, b)
			}
		}
		slices.SortStableFunc(deployed, func(a, b *Bundle) int { return cmp.Compare(a.Place, b.Place) })
		next := lo.Reject(plain, func(b *Bundle, _ int) bool { return slices.ContainsFunc(deployed, b.isReplacedBy) })
		next = append(next, deployed...)
		if slices.Equal(next, bundles) {
			break
		}
		bundles = next
	}
	return bundles
}

// isReplacedBy leaves Flux Kustomizations in place if the build failed, so that they are still followed.
func (b *Bundle) isReplacedBy(deployed *Bundle) bool {
	isPart := b.Form != files.Chart && (b.real == deployed.real || deployed.uses[b.real])
	return isPart && (deployed.Objects != nil || !slices.ContainsFunc(b.Objects, (*Object).IsFluxKustomization))
}

// deployedBy returns the bundle of a Flux Kustomization. It returns nil for any other object, and
// for a directory that is not in this repository. built holds the bundles of earlier rounds.
func (r *builder) deployedBy(o *Object, inv *Inventory, built map[string]*Bundle) *Bundle {
	if !o.IsFluxKustomization() {
		return nil
	}
	spec, err := fluxSpecOf(o)
	dir := fluxDirectory(o, spec)
	o.isFollowed = dir != ""
	if dir == "" {
		return nil
	}
	b := r.newBundle(files.Kustomization, o.Bundle.shown(dir), dir)
	b.deployer = o
	b.firstDeployer = cmp.Or(o.Bundle.firstDeployer, o)
	b.variables.Flux = inv.fluxVariables(o, spec)
	key := string(keda.ValueOf([]any{b.firstDeployer.Bundle.real, dir, spec.Edits, b.variables.Flux}))
	if built[key] != nil {
		return built[key]
	}
	built[key] = b
	target := kustomize.Target{Edits: spec.Edits}
	if err == nil && files.KustomizationIn(dir) == "" {
		target.Resources, err = r.resourcesIn(dir)
	}
	if err != nil {
		b.giveUp(o.Origin(), true, "%s: what the Flux Kustomization %q deploys cannot be built: %v", o.Origin(), o.Name, err)
		return b
	}
	r.build(b, target)
	return b
}

// fluxDirectory finds spec.path, which starts at the root of a repository: perhaps this one.
func fluxDirectory(o *Object, spec fluxSpec) string {
	path := filepath.Clean("/" + spec.Path)
	// Any repository has a root, so only the name that `flux bootstrap` gives says that this one is meant.
	isRoot := path == "/"
	if !filepath.IsAbs(o.Bundle.real) || spec.SourceRef == nil || isRoot && spec.SourceRef.Name != "flux-system" {
		return ""
	}
	// The repository's root is tried first. If no .git marks it, the nearest directory is.
	roots := files.Upwards(filepath.Dir(files.Real(o.File)))
	if filetree.Resolve(filepath.Join(roots[len(roots)-1], ".git")).Err == nil {
		slices.Reverse(roots)
	} else if isRoot {
		return ""
	}
	for _, root := range roots {
		entry := filetree.Resolve(filepath.Join(root, path))
		if entry.Err == nil && entry.Info.IsDir() && filepath.Dir(root) != root {
			return entry.Real
		}
	}
	return ""
}

// resourcesIn lists what Flux takes from a directory that has no kustomization.
func (r *builder) resourcesIn(dir string) (resources []string, err error) {
	err = files.Walk(dir, files.LeftOut{}, func(c files.Candidate) error {
		relative, err := filepath.Rel(dir, c.Path)
		isManifest := c.Form == files.Plain && !strings.HasSuffix(c.Path, ".json") && r.source(c.Path).holdsObject()
		if isManifest || c.Form == files.Kustomization {
			resources = append(resources, "./"+relative)
		}
		return cmp.Or(err, fs.SkipDir)
	})
	return resources, err
}

// fluxVariables reads a Flux Kustomization's postBuild. It takes no value from a Secret, since
// that could come to stand in an object's name, which results show.
func (inv *Inventory) fluxVariables(o *Object, spec fluxSpec) *document.FluxVariables {
	v := &document.FluxVariables{Kustomization: o.Name, Values: map[string]string{}, Unusable: map[string]bool{}}
	set := func(name, value string, isUsable bool) {
		v.Values[name] = strings.ReplaceAll(value, "\n", "")
		v.Unusable[name] = !isUsable || strings.Contains(value, "${")
		if v.Unusable[name] {
			delete(v.Values, name)
		}
	}
	for _, ref := range spec.PostBuild.SubstituteFrom {
		sources := inv.variableSources(o, ref.Kind, ref.Name)
		for _, source := range sources {
			for name, value := range lo.Assign(source.Texts("data"), source.Texts("stringData")) {
				allAgree := lo.EveryBy(sources, func(other *Object) bool { return other.Data(name) == value })
				set(name, value, source.Kind == document.ConfigMap && !source.Has("sops") && allAgree)
			}
		}
	}
	for name, value := range o.Texts("spec", "postBuild", "substitute") {
		set(name, value, true)
	}
	v.AreOff = len(v.Unusable) == 0 && len(spec.PostBuild.SubstituteFrom) == 0
	return v
}

// variableSources returns the nearest versions of a ConfigMap or Secret that holds a Flux
// Kustomization's variables. One that lies nearer to another cluster's Kustomization is that one's.
func (inv *Inventory) variableSources(o *Object, kind, name string) []*Object {
	found := lo.Filter(inv.Objects, func(source *Object, _ int) bool {
		sharesNamespace := source.Namespace == "" || o.Namespace == "" || source.Namespace == o.Namespace
		return source.Kind == kind && source.Name == name && sharesNamespace && !inv.isNearerToAnother(source, o)
	})
	return Nearest(found, o.Bundle)
}
