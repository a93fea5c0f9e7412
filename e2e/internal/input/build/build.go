// Package build finds out which objects the input deploys. It reads plain files, builds
// kustomizations, renders charts, and follows what Flux and Argo CD deploy.
package build

import (
	"errors"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// Options say what to read.
type Options struct {
	// Paths are files, directories, or "-" for standard input, which Once reads.
	Paths []string
	Once  *files.Once
	// Helm renders the charts, whose templates see Cluster.
	Helm    *helm.Renderer
	Cluster helm.Cluster
	// Variables learn which names were asked for, and where secrets went.
	Variables document.Variables
	// LeftOut learns what was passed over.
	LeftOut files.LeftOut
}

// builder turns the candidates that were found into bundles.
type builder struct {
	Options
	// budget counts the objects that are kept. sourceBudget counts the files that kustomizations
	// are made from, whose values are not kept.
	budget, sourceBudget document.Budget
	// sources holds the files that kustomizations have asked for, by their real paths.
	sources map[string]*sourceFile
	// deployed holds the bundles that deployers have led to, by all that went into each.
	deployed map[string]*Bundle
	// hasRendered is set once helm has been asked for a chart's objects.
	hasRendered bool
}

// All reads, builds and renders everything that the paths deploy. Every error is the input's fault.
func All(options Options) (*Inventory, error) {
	candidates, err := files.Find(options.Paths, options.LeftOut)
	if err != nil {
		return nil, err
	}
	r := &builder{Options: options, sources: map[string]*sourceFile{}, deployed: map[string]*Bundle{}}
	var bundles []*Bundle
	for _, c := range r.withoutParts(candidates) {
		if b := r.bundleOf(c); b != nil {
			bundles = append(bundles, b)
		}
	}
	// A release is rendered only once its patches and variables are known, and only if it is deployed.
	followed := r.follow(bundles, withoutCharts)
	strays := lo.Without(followed, r.withoutStrays(followed, candidates)...)
	bundles = r.withoutStrays(r.follow(lo.Without(bundles, strays...), withCharts), candidates)
	for _, b := range bundles {
		if b.err != nil {
			return nil, b.err
		}
		b.noteUnseen(r.LeftOut)
	}
	if !r.hasRendered && r.hasOwnValues() {
		return nil, errors.New("--values and --set are for a chart, and the input holds none; give a directory with a Chart.yaml")
	}
	inv := newInventory(append(bundles, r.leftOutThatMayScale()...))
	inv.HasCharts = r.hasRendered
	return inv, nil
}

// hasOwnValues reports whether the user has said which values the charts get.
func (r *builder) hasOwnValues() bool { return len(r.Helm.Values)+len(r.Helm.Set) > 0 }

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
		return r.renderAlone(c)
	}
	return r.readPlain(c)
}
