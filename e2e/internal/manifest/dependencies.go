package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

// dependencies gathers the steps that place what KEDA consults for one subject.
type dependencies struct {
	*planner
	namespace string
	// competing is the subject and its rivals.
	competing []*document

	steps    []scenarios.Step
	placed   map[placement]bool
	supplied []string
	// err is the first fault in an object that was brought.
	err error
}

type placement struct {
	scenarios.Reference
	inKEDAsNamespace bool
}

// prepare places all that KEDA consults for an object, and returns the credentials that it lacks.
func (s *dependencies) prepare(d *document) (missing []trace.Credential) {
	pod, container := child(d.node, "spec", "jobTargetRef", "template", "spec"), scalar(d.node, "spec", "envSourceContainerName")
	if d.kind == kindScaledObject {
		pod, container = s.placeTarget(targetOf(d)), scalar(d.node, "spec", "scaleTargetRef", "envSourceContainerName")
		s.placeNeighbours(d)
	}
	env := s.placeEnvironment(pod, container)
	for _, trigger := range triggersOf(d) {
		missing = append(missing, s.missingInMetadata(trigger, env)...)
		missing = append(missing, s.placeAuthentication(child(trigger, "authenticationRef"), pod)...)
	}
	order := func(a, b trace.Credential) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(a.Parameters, b.Parameters))
	}
	slices.SortFunc(missing, order)
	return slices.CompactFunc(missing, func(a, b trace.Credential) bool { return order(a, b) == 0 })
}

// placeNeighbours places what KEDA's webhook looks through when it admits a ScaledObject.
func (s *dependencies) placeNeighbours(d *document) {
	usesResources := slices.ContainsFunc(triggersOf(d), func(trigger *yaml.Node) bool {
		return scalar(trigger, "type") == "cpu" || scalar(trigger, "type") == "memory"
	})
	for _, namespace := range s.namespaces() {
		if usesResources {
			s.bring(s.limitRanges[namespace]...)
		}
		for _, claim := range claimsOf(d) {
			claim.namespace = namespace
			s.bring(s.hpas[claim]...)
		}
	}
}

// namespaces returns where the input may have put the subject's neighbours.
func (s *dependencies) namespaces() []string {
	if s.soleNamespace == "" {
		return []string{s.namespace}
	}
	return slices.Compact([]string{s.namespace, s.soleNamespace, defaultNamespace})
}

// clusterNamespaces guesses where the user's KEDA is installed, which the input does not say.
func (inv *inventory) clusterNamespaces() []string {
	var named []string
	for _, d := range inv.documents {
		if strings.Contains(d.namespace, kedaNamespace) {
			named = append(named, d.namespace)
		}
	}
	slices.Sort(named)
	return slices.Concat([]string{kedaNamespace}, slices.Compact(named), []string{"kube-system", defaultNamespace})
}

func (s *dependencies) find(group, kind, name string) *document {
	return s.findIn(s.namespaces(), group, kind, name)
}

func (s *dependencies) findIn(namespaces []string, group, kind, name string) *document {
	for _, namespace := range namespaces {
		if d := s.byIdentity[identify(group, kind, namespace, name)]; d != nil {
			return d
		}
	}
	return nil
}

// bring places objects of the user's.
func (s *dependencies) bring(documents ...*document) {
	for _, d := range documents {
		if s.err = cmp.Or(s.err, d.convert()); s.err == nil {
			s.place(d.object, false)
		}
	}
}

func (s *dependencies) bringToKEDAsNamespace(d *document) {
	if s.err = cmp.Or(s.err, d.convert()); s.err != nil {
		return
	}
	content := contentOf(d.object)
	content["metadata"] = objectMeta{Name: d.name, Namespace: kedaNamespace}
	s.place(scenarioObject(d.typeMeta, d.name, content), true)
}

// supply places a stand-in, and says so.
func (s *dependencies) supply(object *scenarios.Object, format string, args ...any) {
	if s.place(object, false) {
		s.supplied = append(s.supplied, fmt.Sprintf(format, args...))
	}
}

func (s *dependencies) place(object *scenarios.Object, inKEDAsNamespace bool) (isNew bool) {
	key := placement{object.Reference, inKEDAsNamespace}
	if s.placed[key] {
		return false
	}
	s.placed[key] = true
	// The cluster makes these two in every namespace, and may get there first.
	racesCluster := object.Kind == kindServiceAccount && object.Name == "default" || object.Kind == kindConfigMap && object.Name == "kube-root-ca.crt"
	s.steps = append(s.steps, scenarios.Step{Apply: object, MayBeRejected: racesCluster})
	return true
}
