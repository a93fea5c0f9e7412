package subject

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
)

const (
	// MaxSubjects limits the objects of one run.
	MaxSubjects = 5000
	// MaxAlternatives limits the tries of one object with different versions of what it refers to.
	MaxAlternatives = 20
)

// Plan is what is to be tried.
type Plan struct {
	Subjects []Subject
	Untried  []build.Untried
	// PassedOver holds the origins of the alternatives that no subject is tried with.
	PassedOver []string
}

// Options are what a plan is made with, besides the objects.
type Options struct {
	// Secrets holds those that variables and charts' values have put into the objects.
	Secrets document.Secrets
	// Installations holds the user's own KEDAs. OperatorEnv, as NAME=VALUE, overrides their variables.
	Installations []*installation.KEDA
	OperatorEnv   []string
}

// planner holds what all tries share.
type planner struct {
	*build.Inventory
	Plan
	Options
	// soleNamespaces holds, for a group of bundles, the one namespace that its objects name.
	soleNamespaces map[*build.Bundle]string
	// guessedKEDANamespaces are those in which the user's KEDA may be installed, if the input does not say.
	guessedKEDANamespaces []string
	// claimants holds the ScaledObjects that want a target or an HPA's name, in the input's order.
	claimants map[document.ID][]*build.Object
	position  map[*build.Object]int
	// hpas holds the user's own HPAs, by their targets and by their names.
	hpas        map[document.ID][]*build.Object
	limitRanges []*build.Object
	kafkaTopics []*build.Object
	// isUsed caches whether anything refers to an object.
	isUsed      map[*build.Object]bool
	definitions map[document.ID]definition
	// unsetByText holds the values of all objects that lack a variable.
	unsetByText map[string]document.UnsetValue
	// wasTaken holds the versions among which a try had to choose, and whether any try took each.
	wasTaken map[*build.Object]bool
}

// NewPlan makes a subject of each ScaledObject and ScaledJob, with each alternative of what it refers to.
func NewPlan(inv *build.Inventory, options Options) (Plan, error) {
	const tooMany = "the input holds more than the limit of %d ScaledObjects and ScaledJobs; check it in parts, such as one namespace at a time"
	if len(inv.Scalables) > MaxSubjects {
		return Plan{}, inv.Scalables[MaxSubjects].Errorf(tooMany, MaxSubjects)
	}
	p := newPlanner(inv, options)
	for _, o := range inv.Scalables {
		if err := p.addForEachKEDA(o); err != nil {
			return Plan{}, err
		}
		if len(p.Subjects) > MaxSubjects {
			return Plan{}, o.Errorf(tooMany, MaxSubjects)
		}
	}
	p.PassedOver = p.passedOver()
	return p.Plan, nil
}

func newPlanner(inv *build.Inventory, options Options) *planner {
	p := &planner{
		Inventory: inv, Options: options, soleNamespaces: soleNamespaces(inv), guessedKEDANamespaces: guessKEDANamespaces(inv),
		limitRanges: inv.OfKind("", "LimitRange"), kafkaTopics: inv.OfKind("kafka.strimzi.io", "KafkaTopic"), definitions: definitionsOf(inv),
		claimants: map[document.ID][]*build.Object{}, position: map[*build.Object]int{}, hpas: map[document.ID][]*build.Object{},
		unsetByText: map[string]document.UnsetValue{}, wasTaken: map[*build.Object]bool{}, isUsed: map[*build.Object]bool{},
	}
	for i, o := range inv.Scalables {
		p.position[o] = i
		for _, claim := range claimsOf(o) {
			p.claimants[claim] = append(p.claimants[claim], o)
		}
	}
	for _, hpa := range inv.OfKind(hpaGroup, hpaKind) {
		if !isMadeByKEDA(hpa) {
			for _, claim := range []document.ID{targetOf(hpa).id(), hpa.ID()} {
				p.hpas[claim] = append(p.hpas[claim], hpa)
			}
		}
	}
	for _, o := range inv.Objects {
		for _, value := range o.Unset {
			p.unsetByText[value.Text] = value
		}
	}
	return p
}

// addForEachKEDA tries an object with each of the user's KEDAs that may serve it.
func (p *planner) addForEachKEDA(o *build.Object) error {
	candidates := installation.For(p.Inventory, p.Installations, o)
	if len(candidates) <= 1 {
		return p.addAlternatives(o, lo.FirstOrEmpty(candidates), nil)
	}
	for _, own := range candidates {
		if err := p.addAlternatives(o, own, []*build.Object{own.Place}); err != nil {
			return err
		}
	}
	return nil
}

// addAlternatives starts with one try. Each try that has to choose a version queues the other choices.
func (p *planner) addAlternatives(o *build.Object, own *installation.KEDA, chosen []*build.Object) error {
	choices := [][]*build.Object{chosen}
	for i := 0; i < len(choices); i++ {
		if i == MaxAlternatives {
			why := fmt.Sprintf("what it refers to comes in more than %d combinations (%s); check the files that belong together", MaxAlternatives, o.Origin())
			p.Untried = append(p.Untried, build.Untried{Label: o.Label(nil), Origin: o.Origin(), Why: why})
			break
		}
		t := &try{planner: p, object: o, keda: own, namespace: o.ID().Namespace, chosen: choices[i], placed: map[placement]bool{}}
		planned, err := t.subject()
		if err != nil {
			return err
		}
		choices = append(choices, t.alternatives...)
		// A file may well repeat another, as a dump does. Each build is deployed in its own right.
		mayRepeat := o.Bundle.Form == files.Plain && len(p.Versions[o.ID()]) > 1
		switch why := cmp.Or(whyUnset(t.unset), o.NamespaceFault(), t.whyUnserved()); {
		case why != "":
			p.Untried = append(p.Untried, build.Untried{Label: planned.Label, Origin: planned.Origin, Why: why})
		case !mayRepeat || !slices.ContainsFunc(p.Subjects, planned.repeats):
			p.Subjects = append(p.Subjects, planned)
		}
	}
	return nil
}

// whyUnset says why an object with these values is not tried, or returns "" if there are none.
func whyUnset(values []document.UnsetValue) string {
	var places, flags, faults []string
	for _, value := range values {
		if value.Fault != "" {
			faults = append(faults, fmt.Sprintf("%s (%s)", value.Fault, value.Origin))
		}
		for _, name := range value.Names {
			if flag := "--var " + name + "=VALUE"; !slices.Contains(flags, flag) {
				flags = append(flags, flag)
				places = append(places, fmt.Sprintf("${%s} (%s)", name, value.Origin))
			}
		}
	}
	if flags != nil {
		faults = append(faults, fmt.Sprintf("there is no value for %s; add %s", strings.Join(places, ", "), strings.Join(flags, " ")))
	}
	return strings.Join(slices.Compact(faults), "; ")
}
