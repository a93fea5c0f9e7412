package input

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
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
		removedIn, replacement := removalOf(kind)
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

// The API server goes by these methods of a type when it decides what to serve.
type (
	removed  interface{ APILifecycleRemoved() (major, minor int) }
	replaced interface {
		APILifecycleReplacement() schema.GroupVersionKind
	}
)

// removalOf returns when a kind's version goes, and the apiVersion that stays, if there is one.
func removalOf(kind schema.GroupVersionKind) (removedIn matrix.Version, replacement string) {
	// client-go has no type for these.
	switch kind.GroupVersion().String() + " " + kind.Kind {
	case "extensions/v1beta1 PodSecurityPolicy":
		return "1.16", ""
	case "policy/v1beta1 PodSecurityPolicy":
		return "1.25", ""
	case "apiextensions.k8s.io/v1beta1 CustomResourceDefinition", "apiregistration.k8s.io/v1beta1 APIService":
		return "1.22", kind.Group + "/v1"
	}
	object, _ := scheme.Scheme.New(kind) // An unknown kind gives nil.
	lifecycle, isRemoved := object.(removed)
	if !isRemoved {
		return "", ""
	}
	major, minor := lifecycle.APILifecycleRemoved()
	if successor, isReplaced := object.(replaced); isReplaced {
		next := successor.APILifecycleReplacement()
		replacement = next.GroupVersion().String()
		if alsoRemovedIn, last := removalOf(next); alsoRemovedIn != "" {
			replacement = last
		}
	}
	return matrix.Version(fmt.Sprintf("%d.%d", major, minor)), replacement
}
