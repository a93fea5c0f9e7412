// Package build finds out which objects the input deploys. It reads plain files, builds
// kustomizations, renders charts, and follows Flux Kustomizations.
package build

import (
	"io"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// Options say what to read.
type Options struct {
	// Paths are files, directories, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	Helm  helm.Options
	// Variables learn which names were asked for, and where secrets went.
	Variables document.Variables
	// LeftOut learns what was passed over.
	LeftOut files.LeftOut
}

// builder turns the candidates that were found into bundles.
type builder struct {
	Options
	renderer *helm.Renderer
	// budget counts the objects that are kept. sourceBudget counts the files that kustomizations
	// are made from, whose values are not kept.
	budget, sourceBudget document.Budget
	// sources holds the files that kustomizations have asked for, by their real paths.
	sources map[string]*sourceFile
}

// All reads, builds and renders everything that the paths deploy. Every error is the input's fault.
func All(options Options) (*Inventory, error) {
	candidates, err := files.Find(options.Paths, options.LeftOut)
	if err != nil {
		return nil, err
	}
	r := &builder{Options: options, sources: map[string]*sourceFile{}}
	if err := r.prepareHelm(candidates); err != nil {
		return nil, err
	}
	var bundles []*Bundle
	for _, c := range r.withoutParts(candidates) {
		if b := r.bundleOf(c); b != nil {
			bundles = append(bundles, b)
		}
	}
	bundles = r.followFlux(bundles)
	bundles = r.withoutStrays(bundles, candidates)
	for _, b := range bundles {
		if b.err != nil {
			return nil, b.err
		}
		b.noteUnseen(r.LeftOut)
	}
	return newInventory(bundles), nil
}

// bundleOf returns nil for a candidate that turns out to deploy nothing.
func (r *builder) bundleOf(c files.Candidate) *Bundle {
	switch {
	case c.Path == files.Stdin:
		return r.readStdin()
	case c.Form == files.Kustomization:
		b := r.newBundle(files.Kustomization, c.Path, c.Real)
		r.build(b, kustomize.Target{})
		return b
	case c.Form == files.Chart:
		return r.render(c.Entry)
	}
	return r.readPlain(c)
}
