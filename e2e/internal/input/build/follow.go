package build

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// A deployer is an object of Flux or Argo CD that makes other objects from a directory or a chart.

// maxRounds bounds a chain of deployers that deploy one another.
const maxRounds = 20

// reach says whether a deployer is followed to its charts.
type reach bool

const (
	withoutCharts reach = false
	withCharts    reach = true
)

// round is one look at all deployers, as they stand after the round before.
type round struct {
	*builder
	inv        *Inventory
	reach      reach
	repository *repository
}

// follow makes what each deployer deploys, in place of the same files read plainly. One may patch
// another or hold its variables, so it goes on until a round changes nothing.
func (r *builder) follow(plain []*Bundle, wanted reach) []*Bundle {
	bundles := plain
	reached := withoutCharts
	for range maxRounds {
		inv := newInventory(bundles)
		this := round{builder: r, inv: inv, reach: reached, repository: newRepository(inv)}
		deployed := lo.Uniq(lo.FlatMap(inv.Objects, func(o *Object, _ int) []*Bundle { return this.deployedBy(o) }))
		slices.SortStableFunc(deployed, func(a, b *Bundle) int { return cmp.Compare(a.Place, b.Place) })
		next := lo.Reject(plain, func(b *Bundle, _ int) bool { return slices.ContainsFunc(deployed, b.isReplacedBy) })
		next = append(next, deployed...)
		if slices.Equal(next, bundles) {
			if reached == wanted {
				break
			}
			reached = wanted
		}
		bundles = next
	}
	return bundles
}

// deployedBy returns the bundles of a deployer, and nil for any other object.
func (r round) deployedBy(o *Object) (bundles []*Bundle) {
	o.unseen = nil
	switch {
	case o.IsFluxKustomization():
		bundles = append(bundles, r.ofFluxKustomization(o))
	case o.isArgo(application):
		bundles = r.ofApplication(o)
	case o.isArgo(applicationSet):
		bundles = append(bundles, r.ofApplicationSet(o))
	case o.isHelmRelease() && r.reach == withCharts:
		bundles = append(bundles, r.install(o, r.releaseOf(o)))
	}
	bundles = lo.Compact(bundles)
	o.isFollowed = len(bundles) > 0
	return bundles
}

// isReplacedBy leaves deployers in place if the build failed, so that they are still followed.
func (b *Bundle) isReplacedBy(deployed *Bundle) bool {
	isSame := b.real != "" && b.real == deployed.real && deployed.Form != files.ApplicationSet
	switch {
	case b.Form == files.Chart:
		return deployed.Form == files.Chart && !b.isNamed && (isSame || deployed.uses[b.real])
	// A chart's values are no manifests, but may well lie in the file of its deployer.
	case deployed.Form == files.Chart || deployed.Form == files.ApplicationSet:
		return deployed.uses[b.real] && b.Objects == nil
	}
	return (isSame || deployed.uses[b.real]) && (deployed.Objects != nil || !slices.ContainsFunc(b.Objects, (*Object).isDeployer))
}

func (o *Object) isDeployer() bool {
	return o.IsFluxKustomization() || o.isHelmRelease() || o.isArgo(application) || o.isArgo(applicationSet)
}

// newDeployed starts the bundle of a deployer. dir is empty for one that is not in the repository.
func (r *builder) newDeployed(o *Object, form files.Form, dir string) *Bundle {
	b := r.newBundle(form, o.File, dir)
	if dir != "" {
		b.Place = o.shown(dir)
	}
	b.deployer = o
	b.firstDeployer = cmp.Or(o.Bundle.firstDeployer, o)
	return b
}

// once fills a bundle, unless an earlier round has made one from the same inputs, which it then returns.
func (r *builder) once(b *Bundle, fill func(), inputs ...any) *Bundle {
	key := string(keda.ValueOf(append(inputs, b.firstDeployer.Bundle.real, b.Form, b.real, b.namespace, b.variables.Flux)))
	if r.deployed[key] == nil {
		r.deployed[key] = b
		fill()
	}
	return r.deployed[key]
}
