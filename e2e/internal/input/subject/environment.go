package subject

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// environment is the variables of a container from which triggers take parameters.
type environment struct {
	container string
	// named holds the variables that the container names one by one.
	named map[string]variable
	// sources holds the Secrets and ConfigMaps that it takes whole.
	sources []envSource
	// isPartlyUnseen is set if the input lacks the container's pod, or something that it takes whole.
	isPartlyUnseen bool
}

type variable struct {
	value    string
	isUnseen bool
	// These are set if it comes from a Secret or a ConfigMap.
	key          DataKey
	isOptional   bool
	declarations []build.Declaration
}

type envSource struct {
	prefix string
	// own is nil if the input lacks the values.
	own          *build.Object
	declarations []build.Declaration
}

// lookUp returns what the input says that a variable holds. If that is "", isUnseen says whether
// something outside the input may hold it.
func (e environment) lookUp(name string) (value string, isUnseen bool) {
	if found, isNamed := e.named[name]; isNamed {
		return found.value, found.isUnseen
	}
	for _, source := range slices.Backward(e.sources) {
		if key, matches := strings.CutPrefix(name, source.prefix); matches && source.own != nil && source.own.Data(key) != "" {
			return source.own.Data(key), false
		}
	}
	return "", e.isPartlyUnseen
}

// placeEnvironment places the Secrets and ConfigMaps that a container's variables come from. KEDA
// resolves them all, whether or not a trigger uses them.
func (t *try) placeEnvironment(pod *keda.Pod, containerName string) environment {
	env := environment{container: containerName, named: map[string]variable{}, isPartlyUnseen: pod == nil}
	takeWhole := func(prefix, kind, name string, optional *bool) {
		own, isUnseen := t.placeEnvSource(kind, name, optional)
		env.isPartlyUnseen = env.isPartlyUnseen || isUnseen
		env.sources = append(env.sources, envSource{prefix, own, t.declarationsOf(t.namespaces(), kind, name, own)})
	}
	takeKey := func(key DataKey, optional *bool) variable {
		own, isUnseen := t.placeEnvSource(key.Kind, key.Name, optional)
		found := variable{isUnseen: isUnseen, key: key, isOptional: lo.FromPtr(optional), declarations: t.declarationsOf(t.namespaces(), key.Kind, key.Name, own)}
		if own != nil {
			found.value = own.Data(key.Key)
		}
		return found
	}
	container := pod.Container(containerName)
	for _, from := range container.EnvFrom {
		if ref := from.SecretRef; ref != nil {
			takeWhole(from.Prefix, document.Secret, ref.Name, ref.Optional)
		}
		if ref := from.ConfigMapRef; ref != nil {
			takeWhole(from.Prefix, document.ConfigMap, ref.Name, ref.Optional)
		}
	}
	for _, own := range container.Env {
		from := lo.FromPtr(own.ValueFrom)
		if ref := from.SecretKeyRef; ref != nil {
			env.named[own.Name] = takeKey(DataKey{document.Secret, ref.Name, ref.Key}, ref.Optional)
		} else if ref := from.ConfigMapKeyRef; ref != nil {
			env.named[own.Name] = takeKey(DataKey{document.ConfigMap, ref.Name, ref.Key}, ref.Optional)
		} else {
			env.named[own.Name] = variable{value: own.Value}
		}
	}
	return env
}

// placeEnvSource places and returns the user's Secret or ConfigMap. If the input lacks it, an empty
// one is made up, unless it is optional: how KEDA copes without it is then part of the test.
func (t *try) placeEnvSource(kind, name string, optional *bool) (own *build.Object, isUnseen bool) {
	own = t.find("", kind, name)
	if !lo.FromPtr(optional) {
		t.refer(kind, kind, name, own != nil || t.declarationsOf(t.namespaces(), kind, name, nil) != nil)
	}
	if own != nil {
		t.placeOwn(own)
		return own, false
	}
	isUnseen = !t.isRenamed("", kind, name)
	if !isUnseen && !lo.FromPtr(optional) {
		t.contradictsReference("", kind, name)
	}
	if isUnseen && !lo.FromPtr(optional) && canBeName(name) {
		empty := document.MakeUp(document.Type{APIVersion: "v1", Kind: kind}, name, nil)
		t.placeMadeUp(empty, "an empty %s %q, which a container's environment names", kind, name)
	}
	return nil, isUnseen
}
