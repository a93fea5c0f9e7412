package manifest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/disguise"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Secrets says what KEDA gets in place of the input's secrets.
type Secrets int

const (
	// DisguisedSecrets are made-up values that parse as the originals do.
	DisguisedSecrets Secrets = iota
	// RealSecrets are for a KEDA that may reach the user's servers.
	RealSecrets
)

// protect gives each subject its disguised steps, and returns the redactor for what KEDA will get.
func protect(subjects []Subject, u *uses, secrets Secrets) *redact.Redactor {
	objects, fields := sensitiveFieldsOf(subjects, u)
	u.addCopies(fields)
	originals, disguises := disguiseFields(fields)
	disguised := map[*scenarios.Object]*scenarios.Object{}
	for object, e := range objects {
		disguised[object] = e.object()
	}
	for i := range subjects {
		t := &subjects[i]
		t.disguised = slices.Clone(t.Scenario.Steps)
		for j, step := range t.disguised {
			t.disguised[j].Apply = cmp.Or(disguised[step.Apply], step.Apply)
		}
		if secrets == DisguisedSecrets {
			t.Scenario.Steps = t.disguised
		}
	}
	if secrets == RealSecrets {
		return redact.ForSecrets(slices.DeleteFunc(originals, u.isName))
	}
	return redact.ForDisguises(slices.DeleteFunc(disguises, u.isName))
}

// sensitiveFieldsOf looks only at what the subjects apply: no other Secret reaches a cluster.
func sensitiveFieldsOf(subjects []Subject, u *uses) (map[*scenarios.Object]*editable, []*sensitive) {
	// A value's first place decides its disguise, which must not depend on the input's order.
	byName := slices.SortedFunc(slices.Values(subjects), func(a, b Subject) int { return cmp.Compare(a.Scenario.Name, b.Scenario.Name) })
	objects := map[*scenarios.Object]*editable{}
	byContent := map[string]*editable{}
	var fields []*sensitive
	for _, t := range byName {
		for _, step := range t.Scenario.Steps {
			object := step.Apply
			if objects[object] != nil || object.Kind == "CustomResourceDefinition" {
				continue
			}
			e := byContent[string(object.JSON)]
			if e == nil {
				e = edit(object)
				byContent[string(object.JSON)] = e
				fields = append(fields, u.sensitiveFields(t.Namespace, e)...)
			}
			objects[object] = e
		}
	}
	return objects, fields
}

// disguiseFields rewrites the fields, and returns the values that it took out and put in.
func disguiseFields(fields []*sensitive) (originals, disguises []string) {
	var secrets []disguise.Secret
	for _, s := range fields {
		for i, span := range s.spans {
			secrets = append(secrets, disguise.Secret{
				Place: fmt.Sprintf("%s#%d", s.place, i), Value: s.value(span),
				IsPassword: s.isPassword, UnlocksKey: s.unlocksKey, HasReferences: s.hasReferences,
			})
		}
	}
	drawn := disguise.All(secrets)
	for _, s := range fields {
		own := drawn[:len(s.spans)]
		drawn = drawn[len(s.spans):]
		for i, span := range s.spans {
			if own[i] != s.value(span) {
				originals = append(originals, redact.InContext(s.plain, span))
				disguises = append(disguises, own[i])
			}
		}
		text := redact.Replace(s.plain, s.spans, func(i int) string { return own[i] })
		switch {
		case text == s.plain:
		case s.isEncoded:
			s.set(base64.StdEncoding.EncodeToString([]byte(text)))
		default:
			s.set(text)
		}
	}
	return originals, disguises
}
