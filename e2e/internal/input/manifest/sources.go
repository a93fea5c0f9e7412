package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// source is a place outside a trigger from which it takes a parameter.
type source struct {
	parameter string
	// setting is a key of a Secret or a ConfigMap. Without one, the source is a container's variable.
	setting             settingKey
	container, variable string
	// isUnseen is set if what would hold the value is not in the input. One that is there without
	// the value, as with a misspelt key, would fail in production too.
	isUnseen bool
}

func (s source) isVariable() bool { return s.setting.kind == "" }

func (s source) String() string {
	if s.isVariable() {
		return fmt.Sprintf("the variable %q", s.variable)
	}
	return fmt.Sprintf("the key %q of %s %q", s.setting.key, s.setting.kind, s.setting.name)
}

// sources is where an object's triggers get what they do not hold themselves.
type sources struct {
	// workload has the containers. For a ScaledJob, that is the object itself.
	workload  target
	byTrigger [][]source
}

func (s *dependencies) sourcesOf(d *document) sources {
	found := sources{workload: target{typeMeta: d.typeMeta, name: d.name}}
	container := scalar(d.node, "spec", "envSourceContainerName")
	pod := child(d.node, "spec", "jobTargetRef", "template", "spec")
	if d.kind == kindScaledObject {
		found.workload = targetOf(d)
		container = scalar(d.node, "spec", "scaleTargetRef", "envSourceContainerName")
		if own := s.find(found.workload.group(), found.workload.kind, found.workload.name); own != nil {
			pod = child(own.node, "spec", "template", "spec")
		}
	}
	for _, trigger := range triggersOf(d) {
		own := s.authenticationSources(child(trigger, "authenticationRef"))
		for key, variable := range entries(child(trigger, "metadata")) {
			parameter, fromEnv := strings.CutSuffix(key, "FromEnv")
			if fromEnv {
				own = append(own, source{parameter: parameter, container: container, variable: variable.Value})
			}
		}
		for i, from := range own {
			own[i].isUnseen = s.isUnseen(from, pod)
		}
		found.byTrigger = append(found.byTrigger, own)
	}
	return found
}

func (s *dependencies) isUnseen(from source, pod *yaml.Node) bool {
	isElsewhere := func(kind, name string) bool { return s.find("", kind, name) == nil && !s.isRenamed("", kind, name) }
	if !from.isVariable() {
		return isElsewhere(from.setting.kind, from.setting.name)
	}
	lacks := func(kind string, ref *yaml.Node) bool {
		return ref != nil && isElsewhere(kind, scalar(ref, "name"))
	}
	container := containerIn(pod, from.container)
	for _, variable := range items(container, "env") {
		if scalar(variable, "name") == from.variable {
			return lacks(kindSecret, child(variable, "valueFrom", "secretKeyRef")) || lacks(kindConfigMap, child(variable, "valueFrom", "configMapKeyRef"))
		}
	}
	return pod == nil || slices.ContainsFunc(items(container, "envFrom"), func(all *yaml.Node) bool {
		return lacks(kindSecret, child(all, "secretRef")) || lacks(kindConfigMap, child(all, "configMapRef"))
	})
}

func (s *dependencies) authenticationSources(ref *yaml.Node) (found []source) {
	authentication := s.find(kedaGroup, cmp.Or(scalar(ref, "kind"), kindAuthentication), scalar(ref, "name"))
	if authentication == nil {
		return nil
	}
	addSettings := func(kind, list string) {
		for _, item := range items(authentication.node, "spec", list) {
			setting := settingKey{kind, scalar(item, "name"), scalar(item, "key")}
			found = append(found, source{parameter: scalar(item, "parameter"), setting: setting})
		}
	}
	// What is in KEDA's namespace is shared, so a value made up for one object would reach the others.
	if authentication.kind == kindAuthentication {
		addSettings(kindSecret, "secretTargetRef")
		addSettings(kindConfigMap, "configMapTargetRef")
	}
	for _, item := range items(authentication.node, "spec", "env") {
		found = append(found, source{parameter: scalar(item, "parameter"), container: scalar(item, "containerName"), variable: scalar(item, "name")})
	}
	return found
}
