package build

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

const gitRepository = "GitRepository"

// fluxSpec is the spec of a Flux Kustomization, apart from its own variables.
type fluxSpec struct {
	kustomize.Edits
	Path      string
	SourceRef *fluxReference
	PostBuild struct {
		SubstituteFrom     []fluxReference
		SubstituteStrategy string
	}
}

// fluxReference names another object, by default in the namespace of the one that holds it.
type fluxReference struct{ Kind, Name, Namespace string }

func fluxSpecOf(o *Object) (fluxSpec, error) {
	var view struct{ Spec fluxSpec }
	text, err := o.JSON()
	if err == nil {
		err = json.Unmarshal(text, &view)
	}
	return view.Spec, err
}

// ofFluxKustomization returns nil for a directory that is not in this repository.
func (r round) ofFluxKustomization(o *Object) *Bundle {
	spec, err := fluxSpecOf(o)
	dir := ""
	if spec.SourceRef != nil {
		dir = r.repository.directory(o, r.inv.addressOf(o, *spec.SourceRef), spec.Path)
	}
	if dir == "" {
		o.missOtherRepository(o.Mentions(mentionsKEDA, "spec", "patches"))
		return nil
	}
	b := r.newDeployed(o, files.Kustomization, dir)
	b.variables.Flux = r.inv.fluxVariables(o, spec)
	return r.once(b, func() {
		target := kustomize.Target{Edits: spec.Edits}
		if err == nil && files.KustomizationIn(dir) == "" {
			target.Resources, err = r.resourcesIn(dir)
		}
		if err != nil {
			b.giveUp(o.Origin(), true, "%s: what the Flux Kustomization %q deploys cannot be built: %v", o.Origin(), o.Name, err)
			return
		}
		r.build(b, target)
	}, spec.Edits)
}

// addressOf returns the address of one of Flux's sources, as far as the input tells it.
func (inv *Inventory) addressOf(o *Object, source fluxReference) string {
	if source.Name == bootstrapSource {
		return bootstrapSource
	}
	if found := inv.referredTo(o, source); found != nil && source.Kind == gitRepository {
		return found[0].Texts("spec")["url"]
	}
	return unknownAddress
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
		sources := inv.referredTo(o, ref)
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
	v.AreOff = len(v.Unusable) == 0 && len(spec.PostBuild.SubstituteFrom) == 0 && spec.PostBuild.SubstituteStrategy != "Always"
	return v
}

// referredTo returns the nearest versions of what one of Flux's objects refers to. One that lies
// nearer to another cluster's version of that object is that one's.
func (inv *Inventory) referredTo(o *Object, ref fluxReference) []*Object {
	namespace := cmp.Or(ref.Namespace, o.Namespace)
	found := lo.Filter(inv.Objects, func(other *Object, _ int) bool {
		sharesNamespace := other.Namespace == "" || namespace == "" || other.Namespace == namespace
		return other.Kind == ref.Kind && other.Name == ref.Name && sharesNamespace && !inv.isNearerToAnother(other, o)
	})
	return Nearest(found, o.Bundle)
}
