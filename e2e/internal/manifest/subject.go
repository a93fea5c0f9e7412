package manifest

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/trace"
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
	// disguised holds the steps without their secrets, whichever the scenario has.
	disguised []scenarios.Step
}

// maxRivals bounds the other claimants of a target or an HPA name that one subject applies.
const maxRivals = 3

// planner holds what all subjects share.
type planner struct {
	*inventory
	soleNamespace string
	// clusterNamespaces are those in which the user's KEDA may be installed.
	clusterNamespaces []string
	// claimants are the ScaledObjects that want a target or an HPA name, in the input's order.
	claimants map[identity][]*document
	position  map[*document]int
	// hpas are the user's own, by target and by name.
	hpas        map[identity][]*document
	limitRanges map[string][]*document
	definitions map[identity]definition
}

func plan(inv *inventory) ([]Subject, error) {
	p := &planner{
		inventory: inv, soleNamespace: inv.soleNamespace(), clusterNamespaces: inv.clusterNamespaces(),
		claimants: map[identity][]*document{}, position: map[*document]int{},
		hpas: map[identity][]*document{}, limitRanges: map[string][]*document{}, definitions: inv.definitions(),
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
	subjects := make([]Subject, len(inv.scalables))
	for i, subject := range inv.scalables {
		var err error
		if subjects[i], err = p.subjectOf(subject); err != nil {
			return nil, err
		}
	}
	return subjects, nil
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

func (p *planner) subjectOf(subject *document) (Subject, error) {
	competing := p.withRivals(subject)
	s := &dependencies{planner: p, namespace: subject.identity().namespace, competing: competing, placed: map[placement]bool{}}
	missing := s.prepare(subject)
	for _, d := range competing {
		if d != subject {
			s.prepare(d)
		}
	}
	slices.SortStableFunc(s.steps, func(a, b scenarios.Step) int { return cmp.Compare(rank(a.Apply.Kind), rank(b.Apply.Kind)) })
	for _, d := range competing {
		if s.bring(d); s.err != nil {
			return Subject{}, s.err
		}
		s.steps[len(s.steps)-1].MayBeRejected = d != subject
	}
	name := s.namespace + "/" + subject.name
	if subject.kind == kindScaledJob && p.byIdentity[identify(kedaGroup, kindScaledObject, s.namespace, subject.name)] != nil {
		name += " (ScaledJob)"
	}
	return Subject{
		Scenario: &scenarios.Scenario{
			Name: name, Title: fmt.Sprintf("%s %s/%s", subject.kind, s.namespace, subject.name),
			Subject: subject.name, Steps: s.steps, Want: wantOf(subject),
		},
		Namespace: s.namespace, Origin: subject.origin(), Supplied: s.supplied, Missing: missing,
		sources: s.sourcesOf(subject),
	}, nil
}

// withRivals returns the subject and the objects that compete with it, in the input's order.
func (p *planner) withRivals(subject *document) []*document {
	competing := []*document{subject}
	for _, claim := range claimsOf(subject) {
		claimants := p.claimants[claim]
		competing = append(competing, claimants[:min(len(claimants), maxRivals)]...)
	}
	slices.SortFunc(competing, func(a, b *document) int { return cmp.Compare(p.position[a], p.position[b]) })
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
	if judge.AsksForPause(annotations) {
		return matrix.NoHPA
	}
	return matrix.Created
}

func triggersOf(d *document) []*yaml.Node { return items(d.node, "spec", "triggers") }
