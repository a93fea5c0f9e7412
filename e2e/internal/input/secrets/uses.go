package secrets

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// uses is what the objects say about each other's values.
type uses struct {
	given document.Secrets
	// parameters holds the parameters and variables that a key of a Secret or a ConfigMap fills.
	parameters map[subject.DataKey][]string
	// variables holds the values of the containers' variables, by name.
	variables map[string][]string
	// keys holds the keys of Secrets and ConfigMaps.
	keys map[string]bool
	// takenValues holds the values that triggers take from the environment.
	takenValues map[string]bool
	// names holds the words that results show anyway. A database is often called what its namespace is.
	names map[string]bool
}

var variableReference = regexp.MustCompile(`\$\(([\w.-]+)\)`)

func newUses(subjects []subject.Subject, objects []*object, given document.Secrets) *uses {
	u := &uses{
		given: given, parameters: map[subject.DataKey][]string{}, variables: map[string][]string{},
		keys: map[string]bool{}, takenValues: map[string]bool{}, names: map[string]bool{},
	}
	for _, o := range objects {
		u.noteObject(o)
	}
	// What triggers take can be followed only now that all variables are known.
	for _, s := range subjects {
		u.names[s.Namespace] = true
		for _, value := range s.FromEnv {
			u.take(value)
		}
	}
	for _, o := range objects {
		for _, f := range o.fields {
			// Some scalers take the name of a variable under `password` itself.
			if f.isTriggerMetadata() && redact.IsSecretName(f.name) {
				u.takeVariable(f.text)
			}
		}
	}
	return u
}

func (u *uses) noteObject(o *object) {
	u.names[o.original.Name] = true
	for _, trigger := range o.content.Triggers() {
		u.names[o.content.TypeOf(trigger)] = true
	}
	spec := keda.ReadAuthentication(o.content.JSON()).Spec
	for _, ref := range spec.SecretTargetRef {
		u.noteParameter(document.Secret, ref)
	}
	for _, ref := range spec.ConfigMapTargetRef {
		u.noteParameter(document.ConfigMap, ref)
	}
	for _, f := range o.fields {
		switch {
		case o.isData(f):
			u.keys[f.name] = true
			if document.IsVariableName(f.name) {
				value, _ := o.plainText(f)
				u.variables[f.name] = append(u.variables[f.name], value)
			}
		case f.section == "env" && f.path.Last() == "name":
			u.noteVariable(o.content.Get(f.path[:len(f.path)-1]))
		}
	}
}

func (u *uses) noteVariable(item keda.Value) {
	var variable corev1.EnvVar
	_ = json.Unmarshal([]byte(item), &variable) // A field of the wrong type is for the API server to refuse.
	u.variables[variable.Name] = append(u.variables[variable.Name], variable.Value)
	from := lo.FromPtr(variable.ValueFrom)
	if ref := from.SecretKeyRef; ref != nil {
		u.noteParameter(document.Secret, keda.KeyRef{Parameter: variable.Name, Name: ref.Name, Key: ref.Key})
	}
	if ref := from.ConfigMapKeyRef; ref != nil {
		u.noteParameter(document.ConfigMap, keda.KeyRef{Parameter: variable.Name, Name: ref.Name, Key: ref.Key})
	}
}

func (u *uses) noteParameter(kind string, ref keda.KeyRef) {
	key := subject.DataKey{Kind: kind, Name: ref.Name, Key: ref.Key}
	u.parameters[key] = append(u.parameters[key], ref.Parameter)
}

// take notes a value that a trigger takes, and those that its $(NAME) references bring in.
func (u *uses) take(value string) {
	if u.takenValues[value] {
		return
	}
	u.takenValues[value] = true
	for _, match := range variableReference.FindAllStringSubmatch(value, -1) {
		u.takeVariable(match[1])
	}
}

func (u *uses) takeVariable(name string) {
	for _, value := range u.variables[name] {
		u.take(value)
	}
}

// namesVariable tells a $(NAME) from a password that happens to hold those characters.
func (u *uses) namesVariable(text string) bool {
	return slices.ContainsFunc(variableReference.FindAllStringSubmatch(text, -1), func(match []string) bool {
		name := match[1]
		return document.IsVariableName(name) || len(u.variables[name]) > 0 || u.keys[name]
	})
}

func (u *uses) isName(value string) bool { return u.names[strings.TrimSpace(value)] }
