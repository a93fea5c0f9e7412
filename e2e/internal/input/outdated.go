package input

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/kubeapi"
	"github.com/keda-compat/keda-compat/matrix"
)

// Outdated is an object of any kind whose apiVersion Kubernetes serves only up to some release.
type Outdated struct {
	Name, Origin string
	// RemovedIn is the first minor that does not serve it.
	RemovedIn matrix.Version
	// Advice names the apiVersion, and what replaces it.
	Advice string
	label  build.Label
}

func outdatedIn(inv *build.Inventory) (found []Outdated) {
	seen := map[string]bool{}
	for _, o := range inv.Objects {
		kind := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
		removedIn, replacement := kubeapi.Removal(kind)
		// An object of a base is named once, however many overlays build it.
		key := o.Origin() + " " + kind.String()
		if removedIn == "" || seen[key] {
			continue
		}
		seen[key] = true
		advice := fmt.Sprintf("Kubernetes %s and later do not serve %s as %s", removedIn, o.Kind, o.APIVersion)
		if replacement != "" {
			advice += "; use " + replacement
		}
		found = append(found, Outdated{Origin: o.Origin(), RemovedIn: removedIn, Advice: advice, label: o.LabelWithKind()})
	}
	return found
}
