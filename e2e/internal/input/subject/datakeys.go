package subject

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// addKey places the Secret or ConfigMap that an authentication takes a parameter from.
func (c *credentials) addKey(authentication *build.Object, key DataKey, parameter string, canBeMadeUp bool) {
	c.noteRead(key)
	switch {
	case authentication.Kind == keda.ClusterTriggerAuthentication:
		c.addKeyOfKEDA(key, parameter, c.kedaNamespaces())
		return
	case key.Kind == document.Secret && c.restrictsSecrets():
		c.addKeyOfKEDA(key, parameter, c.namespacesOfRestrictedKEDA())
		return
	}
	own := c.find("", key.Kind, key.Name)
	if own != nil {
		c.placeOwn(own)
	}
	declarations := c.declarationsOf(c.namespaces(), key.Kind, key.Name, own)
	c.refer(key.Kind, key.Kind, key.Name, own != nil || declarations != nil)
	if c.contradictsKey(key, declarations) || declarations == nil && c.contradictsReference("", key.Kind, key.Name) {
		return
	}
	if canBeMadeUp {
		c.sources = append(c.sources, Source{Parameter: parameter, Key: key, IsUnseen: own == nil})
	}
	c.takeKey(own, key, parameter)
}

// addKeyOfKEDA is for a key that KEDA looks for in its own namespace. All objects share that, so
// nothing is made up there: one object's value would reach the others.
func (c *credentials) addKeyOfKEDA(key DataKey, parameter string, namespaces []string) {
	own := c.findIn(namespaces, key.Kind, key.Name)
	if own != nil {
		c.placeInKEDAsNamespace(own)
		namespaces = []string{own.ID().Namespace}
	}
	declarations := c.declarationsOf(namespaces, key.Kind, key.Name, own)
	c.refer(key.Kind, key.Kind, key.Name, own != nil || declarations != nil)
	if c.contradictsKey(key, declarations) || declarations == nil && c.isOutOfKEDAsReach(key) {
		return
	}
	c.takeKey(own, key, parameter)
}

// isOutOfKEDAsReach reports whether the input has a Secret or a ConfigMap beside the object, where its KEDA does not look.
func (c *credentials) isOutOfKEDAsReach(key DataKey) bool {
	beside := c.declarationsOf(c.namespaces(), key.Kind, key.Name, nil)
	if len(beside) == 0 || lo.SomeBy(beside, build.Declaration.MayBeCopied) {
		return false
	}
	switch place := beside[0].Origin(); {
	case key.Kind == document.Secret && c.restrictsSecrets():
		c.contradict("KEDA is restricted to the Secrets of its own namespace, and so cannot read the Secret %q in %s (%s); move it there", key.Name, c.namespace, place)
	case c.knowsKEDANamespace() && beside[0].Namespace != "":
		c.contradict("a ClusterTriggerAuthentication takes the %s %q from KEDA's namespace %s, and the input has it in %s (%s); move it there",
			key.Kind, key.Name, c.keda.Namespace, beside[0].Namespace, place)
	default:
		return false
	}
	return true
}

// takeKey notes the value that a key gives, or that it gives none. own is nil if the input lacks its Secret or ConfigMap.
func (c *credentials) takeKey(own *build.Object, key DataKey, parameter string) {
	if own == nil {
		c.lack(fmt.Sprintf("%s %q", key.Kind, key.Name), parameter)
		return
	}
	c.take(own.Data(key.Key))
	if own.Data(key.Key) == "" {
		c.lack(key.String(), parameter)
	}
}

// contradictsVariable reports whether the input rules out that a container has a variable from its Secrets and ConfigMaps.
func (c *credentials) contradictsVariable(env environment, name string) bool {
	if named, isNamed := env.named[name]; isNamed {
		if named.key.Kind == "" {
			return false
		}
		c.noteRead(named.key)
		if named.isOptional {
			return false
		}
		return c.contradictsKey(named.key, named.declarations) || named.declarations == nil && c.contradictsReference("", named.key.Kind, named.key.Name)
	}
	isRuledOut := func(source envSource) bool {
		key, hasPrefix := strings.CutPrefix(name, source.prefix)
		return !hasPrefix || lackKey(source.declarations, key)
	}
	declared := lo.FlatMap(env.sources, func(source envSource, _ int) []build.Declaration { return source.declarations })
	// With `passwordFromEnv: ${DB_PASSWORD}`, the name is a secret, and must not be shown.
	if len(declared) == 0 || !lo.EveryBy(env.sources, isRuledOut) || c.Secrets[name] != nil {
		return false
	}
	keys := lo.FlatMap(declared, func(d build.Declaration, _ int) []string { return d.Keys })
	c.contradict("it needs the variable %q, and the container's envFrom (%s) declares only %s", name, declared[0].Origin(), listKeys(keys, name))
	return true
}
