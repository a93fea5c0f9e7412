// Package kubeapi says which of Kubernetes' own APIs a release serves. It goes by the methods of
// their Go types, as the API server does.
package kubeapi

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/keda-compat/keda-compat/matrix"
)

type (
	introduced interface{ APILifecycleIntroduced() (major, minor int) }
	removed    interface{ APILifecycleRemoved() (major, minor int) }
	replaced   interface {
		APILifecycleReplacement() schema.GroupVersionKind
	}
)

// lifetime is from the first minor that serves a kind to the first that does not, if there is one.
type lifetime struct {
	from, until matrix.Version
	replacement string
}

// withoutType holds the kinds for which client-go has no type.
var withoutType = map[string]lifetime{
	"extensions/v1beta1/PodSecurityPolicy":                  {from: "1.2", until: "1.16"},
	"policy/v1beta1/PodSecurityPolicy":                      {from: "1.10", until: "1.25"},
	"apiextensions.k8s.io/v1beta1/CustomResourceDefinition": {from: "1.7", until: "1.22", replacement: "apiextensions.k8s.io/v1"},
	"apiextensions.k8s.io/v1/CustomResourceDefinition":      {from: "1.16"},
	"apiregistration.k8s.io/v1beta1/APIService":             {from: "1.7", until: "1.22", replacement: "apiregistration.k8s.io/v1"},
	"apiregistration.k8s.io/v1/APIService":                  {from: "1.10"},
}

func nameOf(kind schema.GroupVersionKind) string {
	return kind.GroupVersion().String() + "/" + kind.Kind
}

func minorOf(major, minor int) matrix.Version {
	return matrix.Version(fmt.Sprintf("%d.%d", major, minor))
}

// lifetimeOf is empty for a kind that is not Kubernetes' own.
func lifetimeOf(kind schema.GroupVersionKind) lifetime {
	life := withoutType[nameOf(kind)]
	object, _ := scheme.Scheme.New(kind) // An unknown kind gives nil.
	if lifecycle, isKnown := object.(introduced); isKnown {
		life.from = minorOf(lifecycle.APILifecycleIntroduced())
	}
	if lifecycle, isRemoved := object.(removed); isRemoved {
		life.until = minorOf(lifecycle.APILifecycleRemoved())
	}
	if successor, isReplaced := object.(replaced); isReplaced {
		next := successor.APILifecycleReplacement()
		life.replacement = next.GroupVersion().String()
		if later := lifetimeOf(next); later.until != "" {
			life.replacement = later.replacement
		}
	}
	return life
}

// Removal returns when a kind's version goes, and the apiVersion that stays, if there is one.
func Removal(kind schema.GroupVersionKind) (removedIn matrix.Version, replacement string) {
	life := lifetimeOf(kind)
	return life.until, life.replacement
}

// Served returns the group versions and kinds that a minor serves by default, as Helm names them.
func Served(minor matrix.Version) (names []string) {
	add := func(name string, life lifetime) {
		// From 1.24 a new beta API is off by default. flowcontrol's was a new version of an old one.
		isNewBeta := strings.Contains(name, "beta") && life.from.Compare("1.24") >= 0 && !strings.HasPrefix(name, "flowcontrol.")
		isThere := life.from != "" && minor.Compare(life.from) >= 0 && (life.until == "" || minor.Compare(life.until) < 0)
		if isThere && !isNewBeta && !strings.Contains(name, "alpha") && !strings.HasSuffix(name, "List") {
			names = append(names, name, name[:strings.LastIndex(name, "/")])
		}
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		add(nameOf(kind), lifetimeOf(kind))
	}
	for name, life := range withoutType {
		add(name, life)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
