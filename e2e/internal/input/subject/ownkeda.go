package subject

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
)

// kedaNamespaces returns where the user's KEDA may be installed.
func (t *try) kedaNamespaces() []string {
	if t.knowsKEDANamespace() {
		return []string{t.keda.Namespace}
	}
	return t.guessedKEDANamespaces
}

// namespacesOfRestrictedKEDA never guesses that KEDA runs beside the object. A Secret stands there
// anyway, so that guess would pass the very mistake that the restriction brings.
func (t *try) namespacesOfRestrictedKEDA() []string {
	if t.knowsKEDANamespace() {
		return t.kedaNamespaces()
	}
	return append([]string{kedaNamespace}, lo.Without(t.guessedKEDANamespaces, t.namespaces()...)...)
}

func (t *try) knowsKEDANamespace() bool { return t.keda != nil && t.keda.Namespace != "" }

// restrictsSecrets reports whether KEDA reads every Secret from its own namespace.
func (t *try) restrictsSecrets() (restricts bool) {
	var variables []string
	if t.keda != nil {
		variables = t.keda.Settings.OperatorEnv
	}
	for _, variable := range slices.Concat(variables, t.OperatorEnv) {
		if value, isSet := strings.CutPrefix(variable, installation.RestrictSecrets+"="); isSet {
			restricts = strings.EqualFold(value, "true")
		}
	}
	return restricts
}

// whyUnserved says why the user's KEDA would not serve the object, for a reason that no testbed can
// show: there, each object has a namespace of its own, and KEDA must see them all.
func (t *try) whyUnserved() string {
	if t.keda == nil {
		return ""
	}
	for _, name := range t.secretsRead {
		if why := t.keda.WhyUnreadable(name); why != "" {
			return why
		}
	}
	return t.keda.WhyUnwatched(t.object)
}

// noteRead notes a Secret or a ConfigMap that a trigger takes a value from.
func (t *try) noteRead(key DataKey) {
	if key.Kind == document.Secret {
		t.secretsRead = append(t.secretsRead, key.Name)
	}
}
