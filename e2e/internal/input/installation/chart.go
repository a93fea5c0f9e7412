package installation

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// ofChart follows the templates of KEDA's chart for the operator's Deployment and its ClusterRole.
func ofChart(chart build.KEDAChart) *KEDA {
	k := &KEDA{Origin: chart.Origin, Place: &build.Object{Bundle: chart.Bundle}, Namespace: chart.Namespace, IsChart: true}
	values := chart.Values
	// A template prints a number or a switch just as it does a text.
	printed := func(path keda.Path) string {
		if text, isText := values.Get(path).Text(); isText {
			return text
		}
		return string(values.Get(path))
	}
	at := func(path string) string { return printed(keda.PathOf(path)) }
	each := func(path string) []keda.Path { return values.Children(keda.PathOf(path)) }

	k.PinnedVersion, _, _ = strings.Cut(at("image.keda.tag"), "@")
	k.Settings.NoWebhooks = at("webhooks.enabled") == "false"
	k.addVariable("WATCH_NAMESPACE", at("watchNamespace"))
	k.addVariable("KEDA_HTTP_DEFAULT_TIMEOUT", at("http.timeout"))
	k.addVariable("KEDA_HTTP_MIN_TLS_VERSION", at("http.minTlsVersion"))
	if at("http.keepAlive.enabled") == "false" {
		k.addVariable("KEDA_HTTP_DISABLE_KEEP_ALIVE", "true")
	}
	k.addVariable(RestrictSecrets, at("permissions.operator.restrict.secret"))
	for _, variable := range append(each("env"), each("operator.env")...) {
		k.addVariable(printed(variable.With("name")), printed(variable.With("value")))
	}
	k.Settings.OperatorFlags = withFlag(nil, "--disable-compression", at("operator.disableCompression"))
	for _, flag := range each("extraArgs.keda") {
		k.Settings.OperatorFlags = withFlag(k.Settings.OperatorFlags, "--"+flag.Last(), printed(flag))
	}
	for _, name := range each("permissions.operator.restrict.namesAllowList") {
		k.allowedSecrets = append(k.allowedSecrets, printed(name))
	}

	// The chart writes each kind into the ClusterRole as it stands, where only a resource's name matches.
	var scalable []string
	for _, kind := range each("rbac.scaledRefKinds") {
		scalable = append(scalable, printed(kind.With("apiGroup"))+"/"+printed(kind.With("kind")))
	}
	switch {
	case at("rbac.enabledCustomScaledRefKinds") == "false", values.Has(keda.PathOf("rbac.scaledRefKinds")) && scalable == nil:
		k.Settings.ScalableResources = []string{matrix.NoScalableResources}
	case !slices.Contains(scalable, "*/*"):
		k.Settings.ScalableResources = scalable
	}
	return k
}
