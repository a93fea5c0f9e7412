package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Subject is one of the user's objects with all that KEDA consults for it.
type Subject struct {
	Scenario *scenarios.Scenario
	// Namespace is the user's; the scenario's objects name none.
	Namespace string
	// Origin is the object's file and line.
	Origin string
	// Supplied says what was made up because the input lacks it.
	Supplied []string
	// Missing names the credentials that the input lacks.
	Missing []trace.Credential
	// MadeUp is nil unless values could be made up for some of those.
	MadeUp *standin.MadeUp

	sources sources
	// label makes the scenario's name.
	label label
	// disguised holds the steps without their secrets, whichever the scenario has.
	disguised []scenarios.Step
}

// maxRivals bounds the other claimants of a target or an HPA name that one subject applies.
const maxRivals = 3

// planner holds what all subjects share.
type planner struct {
	*inventory
	soleNamespaces map[*bundle]string
	// clusterNamespaces are those in which the user's KEDA may be installed.
	clusterNamespaces []string
	// claimants are the ScaledObjects that want a target or an HPA name, in the input's order.
	claimants map[identity][]*document
	position  map[*document]int
	// hpas are the user's own, by target and by name.
	hpas        map[identity][]*document
	limitRanges map[string][]*document
	definitions map[identity]definition
	// unsetValues holds those of all documents, by their text.
	unsetValues map[string]unsetValue
	// considered holds the versions among which a subject had to choose, and whether any took each.
	considered map[*document]bool

	subjects []Subject
	untried  []Untried
}

func newPlanner(inv *inventory) *planner {
	p := &planner{
		inventory: inv, soleNamespaces: inv.soleNamespaces(), clusterNamespaces: inv.clusterNamespaces(),
		claimants: map[identity][]*document{}, position: map[*document]int{},
		hpas: map[identity][]*document{}, limitRanges: map[string][]*document{}, definitions: inv.definitions(),
		unsetValues: map[string]unsetValue{}, considered: map[*document]bool{},
	}
	for i, d := range inv.scalables {
		p.position[d] = i
		for _, claim := range claimsOf(d) {
			p.claimants[claim] = append(p.claimants[claim], d)
		}
	}
	for _, hpa := range inv.ofKind("autoscaling", "HorizontalPodAutoscaler") {
		if !hpa.isKEDAsHPA() {
			for _, claim := range []identity{targetOf(hpa).identity(), hpa.identity()} {
				p.hpas[claim] = append(p.hpas[claim], hpa)
			}
		}
	}
	for _, limits := range inv.ofKind("", "LimitRange") {
		namespace := limits.identity().namespace
		p.limitRanges[namespace] = append(p.limitRanges[namespace], limits)
	}
	for _, d := range inv.documents {
		for _, value := range d.unset {
			p.unsetValues[value.text] = value
		}
	}
	return p
}

// plan makes a subject of each ScaledObject and ScaledJob, with each alternative of what it consults.
func (p *planner) plan() error {
	if len(p.scalables) > maxScalables {
		return p.scalables[maxScalables].fault(tooManyScalables)
	}
	for _, d := range p.scalables {
		for pending, tries := [][]*document{nil}, 1; len(pending) > 0; pending, tries = pending[1:], tries+1 {
			if tries > maxAlternatives {
				why := fmt.Sprintf("what it refers to comes in more than %d combinations (%s); check the files that belong together", maxAlternatives, d.origin())
				p.untried = append(p.untried, Untried{label: labelOf(d, nil), Origin: d.origin(), Why: why})
				break
			}
			s := &dependencies{planner: p, subject: d, namespace: d.identity().namespace, chosen: pending[0], placed: map[placement]bool{}}
			if err := s.planSubject(); err != nil {
				return err
			}
			pending = append(pending, s.alternatives...)
		}
		if len(p.subjects) > maxScalables {
			return d.fault(tooManyScalables)
		}
	}
	return nil
}

// claimsOf returns the target and the HPA that a ScaledObject wants for itself.
func claimsOf(d *document) []identity {
	if d.kind != kindScaledObject {
		return nil
	}
	hpaName := cmp.Or(scalar(d.node, "spec", "advanced", "horizontalPodAutoscalerConfig", "name"), "keda-hpa-"+d.name)
	claims := []identity{identify("autoscaling", "HorizontalPodAutoscaler", d.namespace, hpaName)}
	if target := targetOf(d); target.name != "" {
		claims = append(claims, target.identity())
	}
	return claims
}

func (s *dependencies) planSubject() error {
	subject := s.subject
	s.competing = s.withRivals()
	missing := s.prepare(subject)
	for _, d := range s.competing {
		if d != subject {
			s.prepare(d)
		}
	}
	slices.SortStableFunc(s.steps, func(a, b scenarios.Step) int { return cmp.Compare(rank(a.Apply.Kind), rank(b.Apply.Kind)) })
	for _, d := range s.competing {
		if s.bring(d); s.err != nil {
			return s.err
		}
		s.steps[len(s.steps)-1].MayBeRejected = d != subject
	}
	sources := s.sourcesOf(subject)
	label := labelOf(subject, s.chosen)
	if why := cmp.Or(whyUnset(s.unset), subject.namespaceFault()); why != "" {
		s.untried = append(s.untried, Untried{label: label, Origin: subject.origin(), Why: why})
		return nil
	}
	planned := Subject{
		Scenario: &scenarios.Scenario{
			Title:   fmt.Sprintf("%s %s/%s", subject.kind, s.namespace, subject.name),
			Subject: subject.name, Steps: s.steps, Want: wantOf(subject),
		},
		Namespace: s.namespace, Origin: subject.origin(), Supplied: s.supplied, Missing: missing,
		sources: sources, label: label,
	}
	// A file may well repeat another, as a dump does. Each build is deployed in its own right.
	mayRepeat := subject.bundle.form == plainFile && len(s.versions[subject.identity()]) > 1
	if !mayRepeat || !slices.ContainsFunc(s.subjects, planned.repeats) {
		s.subjects = append(s.subjects, planned)
	}
	return nil
}

func (t Subject) repeats(other Subject) bool {
	return t.label.object == other.label.object && slices.EqualFunc(t.Scenario.Steps, other.Scenario.Steps, func(a, b scenarios.Step) bool {
		return a.MayBeRejected == b.MayBeRejected && bytes.Equal(a.Apply.JSON, b.Apply.JSON)
	})
}

// withRivals returns the subject and the objects that compete with it, in the input's order.
func (s *dependencies) withRivals() []*document {
	competing := []*document{s.subject}
	for _, claim := range claimsOf(s.subject) {
		count := 0
		for _, claimant := range s.claimants[claim] {
			if count < maxRivals && (claimant == s.subject || s.competesWith(claimant)) {
				competing = append(competing, claimant)
				count++
			}
		}
	}
	slices.SortFunc(competing, func(a, b *document) int { return cmp.Compare(s.position[a], s.position[b]) })
	return slices.Compact(competing)
}

// rank orders kinds so that each object comes after those that it needs.
func rank(kind string) int {
	order := []string{"CustomResourceDefinition", "LimitRange", kindSecret, kindConfigMap, kindServiceAccount, kindAuthentication, kindClusterAuthentication}
	if i := slices.Index(order, kind); i >= 0 {
		return i
	}
	return len(order)
}

func wantOf(d *document) matrix.Outcome {
	annotations := map[string]string{}
	for key, value := range entries(child(d.node, "metadata", "annotations")) {
		annotations[key] = value.Value
	}
	if keda.AsksForPause(annotations) {
		return matrix.NoHPA
	}
	return matrix.Created
}

func triggersOf(d *document) []*yaml.Node { return items(d.node, "spec", "triggers") }
