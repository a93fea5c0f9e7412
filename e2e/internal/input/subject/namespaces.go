package subject

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
)

// kedaNamespace is where the KEDA under test looks for a ClusterTriggerAuthentication's Secrets.
const kedaNamespace = "keda"

// guessKEDANamespaces is for an input that does not say where the user's KEDA is installed.
func guessKEDANamespaces(inv *build.Inventory) []string {
	var named []string
	for _, o := range inv.Objects {
		if strings.Contains(o.Namespace, kedaNamespace) {
			named = append(named, o.Namespace)
		}
	}
	slices.Sort(named)
	return slices.Concat([]string{kedaNamespace}, slices.Compact(named), []string{"kube-system", document.DefaultNamespace})
}

// soleNamespaces returns the namespace of each group of bundles that names only one. A chart often
// leaves it out of some objects, which are then installed beside the others.
func soleNamespaces(inv *build.Inventory) map[*build.Bundle]string {
	soles := map[*build.Bundle]string{}
	for group, objects := range lo.GroupBy(inv.Objects, func(o *build.Object) *build.Bundle { return o.Bundle.Group() }) {
		named := lo.Compact(lo.Uniq(lo.Map(objects, func(o *build.Object, _ int) string { return o.Namespace })))
		ofScalables := lo.Uniq(lo.FilterMap(objects, func(o *build.Object, _ int) (string, bool) { return o.Namespace, o.IsScalable() }))
		if len(named) == 1 && len(ofScalables) <= 1 {
			soles[group] = named[0]
		}
	}
	return soles
}

// namespaces returns where the input may have put the object's neighbours.
func (t *try) namespaces() []string {
	sole := t.soleNamespaces[t.object.Bundle.Group()]
	if sole == "" {
		return []string{t.namespace}
	}
	return slices.Compact([]string{t.namespace, sole, document.DefaultNamespace})
}
