package manifest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/scenarios"
)

// sharedName is a field that names an object outside the subject's namespace: a
// ClusterTriggerAuthentication, or one of its Secrets and ConfigMaps.
type sharedName struct {
	field
	kind string
}

// separateShared renames the shared objects of subjects that disagree about one. An upgrade keeps
// all subjects on one cluster, where staging's would otherwise overwrite production's.
func separateShared(subjects []Subject) {
	var worlds []map[string]string
	for _, subject := range subjects {
		needs := sharedNeeds(subject.Scenario.Steps)
		number := slices.IndexFunc(worlds, func(world map[string]string) bool { return agree(world, needs) })
		if number < 0 {
			number = len(worlds)
			worlds = append(worlds, map[string]string{})
		}
		maps.Copy(worlds[number], needs)
		if number > 0 {
			subject.Scenario.Steps = withSuffix(subject.Scenario.Steps, fmt.Sprint("-version-", number+1))
		}
	}
}

func agree(world, needs map[string]string) bool {
	for object, need := range needs {
		if content, isKnown := world[object]; isKnown && content != need {
			return false
		}
	}
	return true
}

// sharedNeeds returns the content of each shared object by kind and name, or "" if it must be absent.
func sharedNeeds(steps []scenarios.Step) map[string]string {
	needs := map[string]string{}
	for _, step := range steps {
		_, names := sharedNames(step.Apply)
		for _, name := range names {
			key := name.kind + " " + name.text
			if name.isOwn() {
				needs[key] = string(step.Apply.JSON)
			} else if _, isKnown := needs[key]; !isKnown {
				needs[key] = ""
			}
		}
	}
	return needs
}

func withSuffix(steps []scenarios.Step, suffix string) []scenarios.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		e, names := sharedNames(step.Apply)
		for _, name := range names {
			name.set(name.text + suffix)
		}
		if names == nil {
			continue
		}
		steps[i].Apply = e.object()
		if slices.ContainsFunc(names, sharedName.isOwn) {
			steps[i].Apply.Name += suffix
		}
	}
	return steps
}

func (n sharedName) isOwn() bool { return slices.Equal(n.path, []string{"metadata", "name"}) }

func sharedNames(object *scenarios.Object) (e *editable, names []sharedName) {
	isAuthentication := object.Kind == kindClusterAuthentication
	// Most objects need not be taken apart.
	if !bytes.Contains(object.JSON, []byte(kindClusterAuthentication)) && !bytes.Contains(object.JSON, []byte(`"namespace":"`+kedaNamespace+`"`)) {
		return nil, nil
	}
	e = edit(object)
	has := func(text string, path ...string) bool {
		return slices.ContainsFunc(e.fields, func(f field) bool { return f.text == text && slices.Equal(f.path, path) })
	}
	for _, f := range e.fields {
		name := sharedName{field: f}
		switch {
		case f.name != "name" || f.isNumber:
		case name.isOwn() && (isAuthentication || has(kedaNamespace, "metadata", "namespace")):
			name.kind = object.Kind
		case isAuthentication && (f.section == "secretTargetRef" || f.section == "secretKeyRef"):
			name.kind = kindSecret
		case isAuthentication && f.section == "configMapTargetRef":
			name.kind = kindConfigMap
		case f.section == "authenticationRef" && has(kindClusterAuthentication, slices.Concat(f.path[:len(f.path)-1], []string{"kind"})...):
			name.kind = kindClusterAuthentication
		}
		if name.kind != "" {
			names = append(names, name)
		}
	}
	return e, names
}
