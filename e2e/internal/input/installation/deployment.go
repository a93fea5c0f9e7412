package installation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/internal/keda"
)

var (
	operatorImage = regexp.MustCompile(`(^|/)keda(:|@|$)`)
	webhooksImage = regexp.MustCompile(`(^|/)keda-admission-webhooks(:|@|$)`)
	// A release before 2.10 has no webhooks to leave out, and a later one will bring its own.
	beforeWebhooks = regexp.MustCompile(`:v?2\.\d\.`)
)

func containerWith(o *build.Object, image *regexp.Regexp) (keda.Container, bool) {
	if o.Kind != "Deployment" || !o.Mentions(image) {
		return keda.Container{}, false
	}
	return lo.Find(lo.FromPtr(o.Pod()).Containers, func(c keda.Container) bool { return image.MatchString(c.Image) })
}

func ofDeployment(inv *build.Inventory, o *build.Object, operator keda.Container) *KEDA {
	k := &KEDA{Origin: o.Origin(), Place: &build.Object{Bundle: o.Bundle}, Namespace: o.Namespace}
	hasWebhooks := slices.ContainsFunc(inv.Objects, func(other *build.Object) bool {
		_, isWebhooks := containerWith(other, webhooksImage)
		return isWebhooks && other.Bundle.Group() == o.Bundle.Group()
	})
	k.Settings.NoWebhooks = !hasWebhooks && !beforeWebhooks.MatchString(operator.Image)
	for _, variable := range operator.Env {
		value := variable.Value
		if field := lo.FromPtr(variable.ValueFrom).FieldRef; field != nil && field.FieldPath == "metadata.namespace" {
			value = o.Namespace
		}
		k.addVariable(variable.Name, value)
	}
	for at, arg := range operator.Args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case hasValue:
		case at+1 < len(operator.Args) && !strings.HasPrefix(operator.Args[at+1], "-"):
			value = operator.Args[at+1]
		default:
			value = "true"
		}
		if strings.HasPrefix(name, "--") {
			k.DeploymentFlags = withFlag(k.DeploymentFlags, name, value)
		}
	}
	return k
}
