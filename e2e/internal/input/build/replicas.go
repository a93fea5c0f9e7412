package build

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/samber/lo"
)

var (
	// ofReplicas matches what tells Argo CD or Flux to leave the replicas alone.
	ofReplicas = regexp.MustCompile(`^[/.]spec[/.]replicas$|^(keda|kube-controller-manager)$`)
	// leftAlone matches the values of Flux's annotations with which it does not apply an object again.
	leftAlone = regexp.MustCompile(`(?i)^(IfNotPresent|Ignore|disabled)$`)
)

// ResetsReplicas returns "Flux" or "Argo CD" if an object sets spec.replicas, and that tool will keep putting it back.
func (inv *Inventory) ResetsReplicas(o *Object) (tool string) {
	var workload struct{ Spec struct{ Replicas *int } }
	o.Decode(&workload)
	deployer := cmp.Or(o.Bundle.deployer, inv.applicationBeside(o))
	annotations := o.Texts("metadata", "annotations")
	switch {
	case workload.Spec.Replicas == nil || deployer == nil:
		return ""
	case deployer.isArgo(application):
		if !deployer.Mentions(ofReplicas, "spec", "ignoreDifferences") {
			return "Argo CD"
		}
	case strings.HasSuffix(deployer.Group(), ".fluxcd.io"):
		isLeftAlone := leftAlone.MatchString(annotations["kustomize.toolkit.fluxcd.io/ssa"]) || leftAlone.MatchString(annotations["kustomize.toolkit.fluxcd.io/reconcile"])
		if !isLeftAlone && !deployer.Mentions(ofReplicas, "spec", "driftDetection") && !deployer.Mentions(ofReplicas, "spec", "ignore") {
			return "Flux"
		}
	}
	return ""
}

// applicationBeside finds an Application that deploys the top of its repository into an object's
// namespace, from the object's own directory. Its address may not show that this is the repository at hand.
func (inv *Inventory) applicationBeside(o *Object) *Object {
	return lo.FindOrElse(inv.Objects, nil, func(other *Object) bool {
		if !other.isArgo(application) || filepath.Dir(other.File) != filepath.Dir(o.File) {
			return false
		}
		var app struct{ Spec applicationSpec }
		other.Decode(&app)
		source := lo.FromPtr(app.Spec.Source)
		return source.Path != "" && filepath.Clean(source.Path) == "." && app.Spec.Destination.Namespace == cmp.Or(o.Namespace, app.Spec.Destination.Namespace)
	})
}
