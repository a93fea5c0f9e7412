package subject

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

const (
	hpaGroup = "autoscaling"
	hpaKind  = "HorizontalPodAutoscaler"
	// maxRivals bounds the claimants of a target or an HPA's name that one subject applies.
	maxRivals = 3
)

// claimsOf returns the HPA and the target that a ScaledObject wants for itself.
func claimsOf(o *build.Object) []document.ID {
	if o.Kind != keda.ScaledObject {
		return nil
	}
	hpaName := cmp.Or(o.Scalable().Spec.Advanced.HorizontalPodAutoscalerConfig.Name, "keda-hpa-"+o.Name)
	claims := []document.ID{document.NewID(hpaGroup, hpaKind, o.Namespace, hpaName)}
	if target := targetOf(o); target.name != "" {
		claims = append(claims, target.id())
	}
	return claims
}

// isMadeByKEDA reports an HPA of a dump that KEDA made, and so will make again.
func isMadeByKEDA(hpa *build.Object) bool {
	var view struct {
		Metadata struct {
			Labels          map[string]string
			OwnerReferences []metav1.OwnerReference
		}
	}
	hpa.Decode(&view)
	isScaledObject := func(owner metav1.OwnerReference) bool { return owner.Kind == keda.ScaledObject }
	return view.Metadata.Labels["app.kubernetes.io/managed-by"] == "keda-operator" || slices.ContainsFunc(view.Metadata.OwnerReferences, isScaledObject)
}

// withRivals returns the object and those that make one of its claims too, in the input's order.
func (t *try) withRivals() []*build.Object {
	competing := []*build.Object{t.object}
	for _, claim := range claimsOf(t.object) {
		count := 0
		for _, claimant := range t.claimants[claim] {
			if count < maxRivals && (claimant == t.object || t.competesWith(claimant)) {
				competing = append(competing, claimant)
				count++
			}
		}
	}
	slices.SortFunc(competing, func(a, b *build.Object) int { return cmp.Compare(t.position[a], t.position[b]) })
	return slices.Compact(competing)
}

// competesWith reports whether a ScaledObject or an HPA that makes one of the object's claims is
// deployed beside it. One that comes with its own version of the target is an alternative.
func (t *try) competesWith(other *build.Object) bool {
	if other.ID() == t.object.ID() || other.Bundle.Group() != t.object.Bundle.Group() {
		return false
	}
	targets := t.Versions[targetOf(other).id()]
	sharesTarget := len(targets) == 0 || lo.Some(build.Nearest(targets, t.object.Bundle), build.Nearest(targets, other.Bundle))
	return sharesTarget && t.findInGroup([]string{other.ID().Namespace}, other.Group(), other.Kind, other.Name) == other
}

// placeNeighbours places what KEDA's webhook looks through when it admits a ScaledObject.
func (t *try) placeNeighbours(o *build.Object) {
	needsRequests := !lo.EveryBy(o.Scalable().TriggerTypes(), keda.IsReadByKEDA)
	for _, namespace := range t.namespaces() {
		for _, limits := range t.limitRanges {
			if needsRequests && limits.ID().Namespace == namespace && t.find("", limits.Kind, limits.Name) == limits {
				t.placeOwn(limits)
			}
		}
		for _, claim := range claimsOf(o) {
			claim.Namespace = namespace
			for _, hpa := range t.hpas[claim] {
				if t.competesWith(hpa) {
					t.placeOwn(hpa)
				}
			}
		}
	}
}
