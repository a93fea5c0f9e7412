package build

import (
	"cmp"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
)

// Inventory is every object that the input deploys.
type Inventory struct {
	Bundles []*Bundle
	Objects []*Object
	// Versions holds, for each ID, the object of each bundle that has one.
	Versions map[document.ID][]*Object
	// Scalables holds the ScaledObjects and ScaledJobs, in the input's order.
	Scalables []*Object
	// Declarations holds, for the ID of each Secret and ConfigMap, all that says which keys it has.
	Declarations map[document.ID][]Declaration
	// HasCharts is set if a chart was rendered, so that another Kubernetes may give other objects.
	HasCharts bool
}

func newInventory(bundles []*Bundle) *Inventory {
	inv := &Inventory{Bundles: bundles, Versions: map[document.ID][]*Object{}, Declarations: map[document.ID][]Declaration{}}
	for _, b := range bundles {
		for _, o := range b.Objects {
			inv.Objects = append(inv.Objects, o)
			if id, declared, declares := declarationOf(o); declares {
				inv.Declarations[id] = append(inv.Declarations[id], declared)
			}
			if b.byID[o.ID()] != o {
				continue
			}
			inv.Versions[o.ID()] = append(inv.Versions[o.ID()], o)
			if o.IsScalable() {
				inv.Scalables = append(inv.Scalables, o)
			}
		}
	}
	return inv
}

// OfKind returns the objects of a kind, sorted by name, so that the input's order does not matter.
func (inv *Inventory) OfKind(group, kind string) (found []*Object) {
	for _, versions := range inv.Versions {
		if versions[0].Kind == kind && versions[0].Group() == group {
			found = append(found, versions...)
		}
	}
	slices.SortStableFunc(found, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
	return found
}
