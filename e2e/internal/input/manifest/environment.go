package manifest

import (
	"encoding/base64"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"
)

// environment is the variables of the container that KEDA reads *FromEnv parameters from.
type environment struct {
	// values holds the variables that the container names one by one.
	values map[string]string
	// sources holds the user's Secrets and ConfigMaps that it takes whole.
	sources []envSource
}

type envSource struct {
	prefix string
	*document
}

// value returns what the input says that a variable holds, or "".
func (e environment) value(name string) string {
	if value, named := e.values[name]; named {
		return value
	}
	for _, source := range slices.Backward(e.sources) {
		if key, matches := strings.CutPrefix(name, source.prefix); matches && source.setting(key) != "" {
			return source.setting(key)
		}
	}
	return ""
}

// placeEnvironment places the Secrets and ConfigMaps that a container's variables come from:
// KEDA resolves them all, whether or not a trigger uses them.
func (s *dependencies) placeEnvironment(pod *yaml.Node, containerName string) environment {
	env := environment{values: map[string]string{}}
	container := containerIn(pod, containerName)
	for _, from := range items(container, "envFrom") {
		for _, source := range []*document{s.placeSource(kindSecret, child(from, "secretRef")), s.placeSource(kindConfigMap, child(from, "configMapRef"))} {
			if source != nil {
				env.sources = append(env.sources, envSource{scalar(from, "prefix"), source})
			}
		}
	}
	for _, variable := range items(container, "env") {
		value := scalar(variable, "value")
		if ref := child(variable, "valueFrom", "secretKeyRef"); ref != nil {
			value = s.placeSource(kindSecret, ref).setting(scalar(ref, "key"))
		} else if ref := child(variable, "valueFrom", "configMapKeyRef"); ref != nil {
			value = s.placeSource(kindConfigMap, ref).setting(scalar(ref, "key"))
		}
		env.values[scalar(variable, "name")] = value
	}
	return env
}

// containerIn returns a pod's container, or nil. No name means the first.
func containerIn(pod *yaml.Node, name string) *yaml.Node {
	for _, container := range items(pod, "containers") {
		if name == "" || scalar(container, "name") == name {
			return container
		}
	}
	return nil
}

// placeSource places and returns the user's Secret or ConfigMap. One that is absent gets an empty
// stand-in, unless it is optional: how KEDA copes without it is then part of the test.
func (s *dependencies) placeSource(kind string, ref *yaml.Node) *document {
	name := scalar(ref, "name")
	if own := s.find("", kind, name); own != nil {
		s.bring(own)
		return own
	}
	if !isTrue(child(ref, "optional")) && len(validation.IsDNS1123Subdomain(name)) == 0 && !s.isRenamed("", kind, name) {
		s.supply(standIn(typeMeta{"v1", kind}, objectMeta{Name: name}, nil), "an empty %s %q, which a container's environment names", kind, name)
	}
	return nil
}

func isTrue(node *yaml.Node) bool {
	var value bool
	return node != nil && node.Decode(&value) == nil && value
}

// setting returns one value of a Secret or a ConfigMap, or "" if it or the object is absent.
func (d *document) setting(key string) string {
	if d == nil {
		return ""
	}
	if child(d.node, "stringData", key) != nil {
		return scalar(d.node, "stringData", key)
	}
	if d.kind == kindSecret {
		return decoded(scalar(d.node, "data", key))
	}
	return scalar(d.node, "data", key)
}

// decoded returns a value of a Secret's data; as it stands, if its author forgot the base64.
func decoded(value string) string {
	if plain, err := base64.StdEncoding.DecodeString(value); err == nil {
		return string(plain)
	}
	return value
}
