package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

// dependencies gathers the steps that place what KEDA consults for one subject.
type dependencies struct {
	*planner
	subject   *document
	namespace string
	// competing is the subject and its rivals.
	competing []*document
	// chosen holds what this try takes where the input has alternatives, and alternatives the
	// choices of the tries that are to follow.
	chosen       []*document
	alternatives [][]*document
	// borrowed holds what was brought from other bundles.
	borrowed []*document

	steps    []scenarios.Step
	placed   map[placement]bool
	supplied []string
	// unset holds the values that matter and lack a variable.
	unset []unsetValue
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
		for _, limits := range s.limitRanges[namespace] {
			if usesResources && s.find("", limits.kind, limits.name) == limits {
				s.bring(limits)
			}
		}
		for _, claim := range claimsOf(d) {
			claim.namespace = namespace
			for _, hpa := range s.hpas[claim] {
				if s.competesWith(hpa) {
					s.bring(hpa)
				}
			}
		}
	}
}

// namespaces returns where the input may have put the subject's neighbours.
func (s *dependencies) namespaces() []string {
	sole := s.soleNamespaces[s.subject.bundle.group()]
	if sole == "" {
		return []string{s.namespace}
	}
	return slices.Compact([]string{s.namespace, sole, defaultNamespace})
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

// bring places an object of the user's.
func (s *dependencies) bring(d *document) {
	if s.consult(d) {
		s.place(d.object, false)
	}
}

func (s *dependencies) bringToKEDAsNamespace(d *document) {
	if s.consult(d) {
		content := contentOf(d.object)
		content["metadata"] = objectMeta{Name: d.name, Namespace: kedaNamespace}
		s.place(scenarioObject(d.typeMeta, d.name, content), true)
	}
}

// consult converts an object, notes what the cell must say of it, and reports whether all is well.
func (s *dependencies) consult(d *document) bool {
	s.err = cmp.Or(s.err, d.convert())
	for _, value := range d.unset {
		if !value.isFreeText {
			s.unset = append(s.unset, value)
		}
	}
	for _, name := range d.defaulted {
		s.mention("the default of ${%s}", name)
	}
	if d.bundle.group() != s.subject.bundle.group() {
		s.borrowed = append(s.borrowed, d)
		s.mention("%s %q, from %s", d.kind, d.name, d.bundle.place)
	}
	return s.err == nil
}

// take notes a value that a trigger takes, which so is no mere text.
func (s *dependencies) take(text string) {
	if value, isUnset := s.unsetValues[text]; isUnset {
		s.unset = append(s.unset, value)
	}
}

func (s *dependencies) mention(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.supplied, text) {
		s.supplied = append(s.supplied, text)
	}
}

// supply places a stand-in, and says so.
func (s *dependencies) supply(object *scenarios.Object, format string, args ...any) {
	if s.place(object, false) {
		s.mention(format, args...)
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
