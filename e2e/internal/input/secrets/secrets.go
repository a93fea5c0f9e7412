// Package secrets finds the secrets in what the subjects apply, and puts disguises in their place.
package secrets

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/disguise"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Mode says what KEDA gets in place of the input's secrets.
type Mode int

const (
	// Disguised secrets are made-up values that parse as the originals do.
	Disguised Mode = iota
	// Real secrets are for a KEDA that may reach the user's servers.
	Real
)

// object is one that a subject applies, while it is being disguised.
type object struct {
	original *scenarios.Object
	// namespace is that of the first subject that applies it.
	namespace string
	content   *keda.Document
	fields    []field
	disguised *scenarios.Object
}

// Protect gives each subject its disguised steps, and returns the redactor for what KEDA will get.
// given holds the secrets that came from outside the manifests.
func Protect(subjects []subject.Subject, given document.Secrets, mode Mode) *redact.Redactor {
	objects, byJSON := objectsOf(subjects)
	u := newUses(subjects, objects, given)
	var fields []*sensitiveField
	for _, o := range objects {
		fields = append(fields, u.sensitiveFields(o)...)
	}
	u.addCopies(fields)
	originals, disguises := disguiseFields(fields)
	for _, o := range objects {
		o.disguised = document.Pack(o.original.Reference, o.content)
	}
	for i := range subjects {
		s := &subjects[i]
		s.Disguised = slices.Clone(s.Scenario.Steps)
		for j, step := range s.Disguised {
			if o := byJSON[string(step.Apply.JSON)]; o != nil && !bytes.Equal(o.disguised.JSON, step.Apply.JSON) {
				s.Disguised[j].Apply = o.disguised
				s.HasRealSecrets = mode == Real
			}
		}
		if mode == Disguised {
			asWritten := hostsOf(s.Scenario)
			s.Scenario.Steps = s.Disguised
			s.SecretHosts = lo.Without(hostsOf(s.Scenario), asWritten...)
		}
	}
	if mode == Real {
		return redact.ForSecrets(slices.DeleteFunc(originals, u.isName))
	}
	return redact.ForDisguises(slices.DeleteFunc(disguises, u.isName))
}

// hostsOf returns those at which a scenario's triggers get a stand-in.
func hostsOf(scenario *scenarios.Scenario) (hosts []string) {
	for _, trigger := range standin.TriggersOf(scenario) {
		plan, _ := network.PlanFor(trigger) // A trigger without a stand-in has no addresses.
		for _, address := range plan.Addresses {
			host, _, _ := net.SplitHostPort(address)
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// objectsOf returns each object that the subjects apply, once. No other Secret reaches a cluster.
func objectsOf(subjects []subject.Subject) (objects []*object, byJSON map[string]*object) {
	// A value's first place decides its disguise, which must not depend on the input's order.
	byName := slices.SortedFunc(slices.Values(subjects), func(a, b subject.Subject) int { return cmp.Compare(a.Scenario.Name, b.Scenario.Name) })
	byJSON = map[string]*object{}
	for _, s := range byName {
		for _, step := range s.Scenario.Steps {
			if byJSON[string(step.Apply.JSON)] != nil || step.Apply.Kind == document.Definition {
				continue
			}
			content := document.Unpack(step.Apply)
			o := &object{original: step.Apply, namespace: s.Namespace, content: content, fields: fieldsBelow(content, field{})}
			byJSON[string(step.Apply.JSON)] = o
			objects = append(objects, o)
		}
	}
	return objects, byJSON
}

// disguiseFields rewrites the fields, and returns the values that it took out and put in.
func disguiseFields(fields []*sensitiveField) (originals, disguises []string) {
	var secrets []disguise.Secret
	for _, f := range fields {
		for i, value := range f.secrets() {
			secrets = append(secrets, disguise.Secret{
				Place: fmt.Sprintf("%s#%d", f.place(), i), Value: value,
				IsPassword: f.isPassword, UnlocksKey: f.unlocksKey, HasReferences: f.hasReferences,
			})
		}
	}
	remaining := disguise.All(secrets)
	for _, f := range fields {
		own := remaining[:len(f.spans)]
		remaining = remaining[len(f.spans):]
		for i, value := range f.secrets() {
			if own[i] != value {
				originals = append(originals, redact.InContext(f.plain, f.spans[i]))
				disguises = append(disguises, own[i])
			}
		}
		f.set(redact.Replace(f.plain, f.spans, func(i int) string { return own[i] }))
	}
	return originals, disguises
}
