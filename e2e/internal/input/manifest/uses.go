package manifest

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// uses is what the consulted objects say about each other's values.
type uses struct {
	// parameters holds the parameters and variables that a key of a Secret or a ConfigMap fills.
	parameters map[settingKey][]string
	// variables holds the values of the variables that have one in the input, by name.
	variables map[string][]string
	// keys holds the keys of Secrets and ConfigMaps.
	keys map[string]bool
	// takenValues holds the values that triggers take from the environment.
	takenValues map[string]bool
	// names holds the words that results show anyway. A database is often called what its namespace is.
	names map[string]bool
}

type settingKey struct{ kind, name, key string }

var (
	variableReference = regexp.MustCompile(`\$\(([\w.-]+)\)`)
	variableName      = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
)

// uses must run after the subjects are planned.
func (inv *inventory) uses() *uses {
	u := &uses{
		parameters: map[settingKey][]string{}, variables: map[string][]string{},
		keys: map[string]bool{}, takenValues: map[string]bool{}, names: map[string]bool{},
	}
	consulted := slices.DeleteFunc(slices.Clone(inv.documents), func(d *document) bool { return d.object == nil })
	for _, d := range consulted {
		u.names[d.namespace] = true
		u.names[d.name] = true
		u.noteSettings(d)
		u.noteVariables(d.node)
	}
	for _, value := range inv.variables {
		u.take(value)
	}
	for _, d := range consulted {
		for _, trigger := range triggersOf(d) {
			u.noteTrigger(trigger)
		}
	}
	return u
}

func (u *uses) noteSettings(d *document) {
	for _, ref := range items(d.node, "spec", "secretTargetRef") {
		u.noteParameter(kindSecret, ref, scalar(ref, "parameter"))
	}
	for _, ref := range items(d.node, "spec", "configMapTargetRef") {
		u.noteParameter(kindConfigMap, ref, scalar(ref, "parameter"))
	}
	for _, section := range []string{"data", "stringData"} {
		for key := range entries(child(d.node, section)) {
			u.keys[key] = true
			if variableName.MatchString(key) {
				u.variables[key] = append(u.variables[key], d.setting(key))
			}
		}
	}
}

func (u *uses) noteVariables(node *yaml.Node) {
	for _, variable := range items(node, "env") {
		name := scalar(variable, "name")
		u.variables[name] = append(u.variables[name], scalar(variable, "value"))
		u.noteParameter(kindSecret, child(variable, "valueFrom", "secretKeyRef"), name)
		u.noteParameter(kindConfigMap, child(variable, "valueFrom", "configMapKeyRef"), name)
	}
	for _, member := range node.Content {
		u.noteVariables(member)
	}
}

func (u *uses) noteParameter(kind string, ref *yaml.Node, parameter string) {
	if ref != nil {
		key := settingKey{kind, scalar(ref, "name"), scalar(ref, "key")}
		u.parameters[key] = append(u.parameters[key], parameter)
	}
}

func (u *uses) noteTrigger(trigger *yaml.Node) {
	u.names[scalar(trigger, "type")] = true
	// Some scalers take the name of a variable under `password` itself.
	for key, value := range entries(child(trigger, "metadata")) {
		if redact.IsSecretName(key) {
			u.takeVariable(value.Value)
		}
	}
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
		return variableName.MatchString(name) || len(u.variables[name]) > 0 || u.keys[name]
	})
}

func (u *uses) isName(value string) bool { return u.names[strings.TrimSpace(value)] }
