package manifest

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/kustomize"
	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	fluxGroup = "kustomize.toolkit.fluxcd.io"
	// maxFluxDepth bounds a chain of Flux Kustomizations that deploy one another.
	maxFluxDepth = 10
)

func (d *document) isFluxKustomization() bool {
	return d.kind == "Kustomization" && d.group() == fluxGroup
}

// followFlux builds what each Flux Kustomization deploys, in place of the same files read plainly.
// One may patch another or hold its variables, so it goes on until a round changes nothing.
func (r *reader) followFlux(plain []*bundle) []*bundle {
	bundles, built := plain, map[string]*bundle{}
	for range maxFluxDepth {
		var deployed []*bundle
		inv := newInventory(bundles)
		for _, d := range inv.documents {
			if b := r.deployedBy(d, inv, built); b != nil && !slices.Contains(deployed, b) {
				deployed = append(deployed, b)
			}
		}
		slices.SortStableFunc(deployed, func(a, b *bundle) int { return cmp.Compare(a.place, b.place) })
		next := slices.DeleteFunc(slices.Clone(plain), func(b *bundle) bool { return slices.ContainsFunc(deployed, b.isReplacedBy) })
		next = append(next, deployed...)
		if slices.Equal(next, bundles) {
			break
		}
		bundles = next
	}
	return bundles
}

// isReplacedBy leaves Flux Kustomizations in place if the build failed, so that they are still followed.
func (b *bundle) isReplacedBy(deployed *bundle) bool {
	isPart := b.form != chart && (b.real == deployed.real || deployed.uses[b.real])
	return isPart && (deployed.documents != nil || !slices.ContainsFunc(b.documents, (*document).isFluxKustomization))
}

// deployedBy returns the bundle of a Flux Kustomization, or nil if it is none or its directory is not here.
func (r *reader) deployedBy(d *document, inv *inventory, built map[string]*bundle) *bundle {
	if !d.isFluxKustomization() {
		return nil
	}
	dir := d.fluxDirectory()
	d.isFollowed = dir != ""
	if dir == "" {
		return nil
	}
	b := r.newBundle(kustomization, shown(d.bundle.place, d.bundle.real, dir), dir)
	b.deployer, b.entry = d, cmp.Or(d.bundle.entry, d)
	b.variables.takeFrom(d, inv)
	spec, err := yamlfile.JSON(child(d.node, "spec"))
	var target kustomize.Target
	if err == nil {
		err = json.Unmarshal(spec, &target.Edits)
	}
	key := keyOf(b.entry.bundle.real, d.name, dir, target.Edits, b.variables.ofFlux, b.variables.hidden, b.variables.areOff)
	if built[key] != nil {
		return built[key]
	}
	built[key] = b
	if err == nil && kustomize.FileIn(dir) == "" {
		target.Resources, err = r.resourcesIn(dir)
	}
	if err != nil {
		b.giveUp(d.origin(), true, "%s: what the Flux Kustomization %q deploys cannot be built: %v", d.origin(), d.name, err)
		return b
	}
	r.build(b, target)
	return b
}

func keyOf(values ...any) string {
	text, _ := json.Marshal(values) // They hold nothing that JSON cannot.
	return string(text)
}

// fluxDirectory finds spec.path, which starts at the root of a repository: perhaps this one.
func (d *document) fluxDirectory() string {
	path := filepath.Clean("/" + scalar(d.node, "spec", "path"))
	// Any repository has a root, so only the name that `flux bootstrap` gives says which is meant.
	isRoot := path == "/"
	if !filepath.IsAbs(d.bundle.real) || child(d.node, "spec", "sourceRef") == nil || isRoot && scalar(d.node, "spec", "sourceRef", "name") != "flux-system" {
		return ""
	}
	// The root comes first, unless nothing marks it.
	roots := upwards(filepath.Dir(realOr(d.file)))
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
func (r *reader) resourcesIn(dir string) (resources []string, err error) {
	err = walk(dir, leftOut{}, func(c candidate) error {
		relative, err := filepath.Rel(dir, c.Path)
		isManifest := c.form == plainFile && !strings.HasSuffix(c.Path, ".json") && r.source(c.Path).holdsObject()
		if isManifest || c.form == kustomization {
			resources = append(resources, "./"+relative)
		}
		return cmp.Or(err, fs.SkipDir)
	})
	return resources, err
}

func (f *sourceFile) holdsObject() bool {
	return slices.ContainsFunc(f.objects, func(o writtenObject) bool { return o.kind != "" && o.name != "" }) || f.syntax != nil && mayHoldObjects(f.data)
}

// takeFrom reads a Flux Kustomization's postBuild. A Secret's values are left alone: they would
// lose their disguise on the way into other objects.
func (v *variables) takeFrom(d *document, inv *inventory) {
	postBuild := child(d.node, "spec", "postBuild")
	v.ofFlux, v.hidden = map[string]string{}, map[string]bool{}
	set := func(name, value string, isUsable bool) {
		v.ofFlux[name] = strings.ReplaceAll(value, "\n", "")
		v.hidden[name] = !isUsable || strings.Contains(value, "${")
		if v.hidden[name] {
			delete(v.ofFlux, name)
		}
	}
	for _, ref := range items(postBuild, "substituteFrom") {
		sources := inv.sourcesFor(d, scalar(ref, "kind"), scalar(ref, "name"))
		for _, source := range sources {
			for _, section := range []string{"data", "stringData"} {
				for name, value := range entries(child(source.node, section)) {
					isDisputed := slices.ContainsFunc(sources, func(other *document) bool { return other.setting(name) != value.Value })
					set(name, value.Value, source.kind == kindConfigMap && child(source.node, "sops") == nil && !isDisputed)
				}
			}
		}
	}
	for name, value := range entries(child(postBuild, "substitute")) {
		set(name, value.Value, true)
	}
	v.areOff = len(v.hidden) == 0 && items(postBuild, "substituteFrom") == nil
}

// sourcesFor returns the nearest versions of a ConfigMap or Secret that holds a Flux Kustomization's
// variables. One that lies nearer to another cluster's Kustomization of that name is that one's.
func (inv *inventory) sourcesFor(d *document, kind, name string) []*document {
	var found []*document
	for _, source := range inv.documents {
		if source.kind != kind || source.name != name || source.namespace != "" && d.namespace != "" && source.namespace != d.namespace {
			continue
		}
		if !inv.isNearerToAnother(source, d) {
			found = append(found, source)
		}
	}
	return nearest(found, d.bundle)
}
