// Package installation finds the KEDA that the input itself deploys, and reads how it is set up.
package installation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/matrix"
)

// KEDA is one that the input deploys.
type KEDA struct {
	Origin string
	// Place tells which objects lie near it. Only its Bundle is set.
	Place *build.Object
	// Namespace is where it looks for a ClusterTriggerAuthentication's Secrets. It is empty if the input does not say.
	Namespace string
	// Settings are how it differs from a release's own manifests.
	Settings matrix.Settings
	// IsChart is set if KEDA's chart installs it.
	IsChart bool
	// PinnedVersion is the tag of the operator's image, if the chart's values choose one.
	PinnedVersion string
	// DeploymentFlags are the operator's own arguments. They are no Settings, since another release may not know them.
	DeploymentFlags []string

	// watched holds the namespaces that it watches, or nothing for all. selector chooses among their objects.
	watched  []string
	selector string
	// allowedSecrets, if it holds any, names the only Secrets that it may get.
	allowedSecrets []string
}

// In returns each KEDA of the input. It leaves out each setting of which hide would hide a part.
func In(inv *build.Inventory, hide func(string) string) (found []*KEDA) {
	for _, b := range inv.Bundles {
		for _, chart := range b.KEDACharts {
			found = append(found, ofChart(chart))
		}
	}
	for _, o := range inv.Objects {
		if operator, isOperator := containerWith(o, operatorImage); isOperator {
			found = append(found, ofDeployment(inv, o, operator))
		}
	}
	holdsSecret := func(setting string) bool { return hide(setting) != setting }
	for _, k := range found {
		k.Settings.OperatorEnv = slices.DeleteFunc(k.Settings.OperatorEnv, holdsSecret)
		k.Settings.OperatorFlags = slices.DeleteFunc(k.Settings.OperatorFlags, holdsSecret)
		k.DeploymentFlags = slices.DeleteFunc(k.DeploymentFlags, holdsSecret)
	}
	return found
}

// For returns the installations that may serve an object: the nearest, of which each differs from
// the others. Those that do not watch it count only if none does.
func For(inv *build.Inventory, all []*KEDA, o *build.Object) []*KEDA {
	places := lo.FilterMap(all, func(k *KEDA, _ int) (*build.Object, bool) { return k.Place, !inv.BelongsElsewhere(k.Place, o) })
	nearest := build.Nearest(places, o.Bundle)
	near := lo.Filter(all, func(k *KEDA, _ int) bool { return slices.Contains(nearest, k.Place) })
	if watching := lo.Filter(near, func(k *KEDA, _ int) bool { return k.WhyUnwatched(o) == "" }); len(watching) > 0 {
		near = watching
	}
	return lo.UniqBy(near, func(k *KEDA) string { return fmt.Sprint(k.Namespace, k.Settings.String(), k.allowedSecrets) })
}

// WhyUnwatched says why this KEDA never sees an object, or is empty.
func (k *KEDA) WhyUnwatched(o *build.Object) string {
	// A selector that is broken keeps the operator from starting, which is not the object's fault.
	selector, err := labels.Parse(k.selector)
	switch {
	case len(k.watched) > 0 && o.Namespace == "":
		return fmt.Sprintf("the KEDA of %s watches only %s, and this object names no namespace; add one", k.Origin, strings.Join(k.watched, ", "))
	case len(k.watched) > 0 && !slices.Contains(k.watched, o.Namespace):
		return fmt.Sprintf("the KEDA of %s watches only %s, and so would never scale it; add %s to its watchNamespace", k.Origin, strings.Join(k.watched, ", "), o.Namespace)
	case err == nil && !selector.Matches(labels.Set(o.Texts("metadata", "labels"))):
		return fmt.Sprintf("the KEDA of %s watches only objects with the labels %s, and so would never scale it", k.Origin, k.selector)
	}
	return ""
}

// WhyUnreadable says why this KEDA is not meant to read a Secret, or is empty.
func (k *KEDA) WhyUnreadable(secret string) string {
	if len(k.allowedSecrets) == 0 || slices.Contains(k.allowedSecrets, secret) {
		return ""
	}
	return fmt.Sprintf("the KEDA of %s may get only the Secrets of its namesAllowList; add %q to that", k.Origin, secret)
}
