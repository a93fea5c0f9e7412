package input

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// Installation is a KEDA that the input deploys, by how it differs from a release's own manifests.
type Installation struct {
	Origin string
	matrix.Settings
}

var (
	// These settings name files, addresses and leases of the user's cluster, and change no answer.
	wiring        = regexp.MustCompile(`^(--(ca-dir|k8s-cluster-name|enable-opentelemetry-metrics|.*-address|.*-path)$|KEDA_OPERATOR_LEADER_)`)
	operatorImage = regexp.MustCompile(`(^|/)keda(:|@|$)`)
	webhooksImage = regexp.MustCompile(`(^|/)keda-admission-webhooks(:|@|$)`)
	chartName     = regexp.MustCompile(`^keda$`)

	// defaults are what KEDA's chart spells out, and the operator would do anyway.
	defaults = []string{
		"KEDA_HTTP_DEFAULT_TIMEOUT=3000", "KEDA_HTTP_MIN_TLS_VERSION=TLS12", "KEDA_RESTRICT_SECRET_ACCESS=false", "--disable-compression=true",
		"--http-max-idle-conns=0", "--http-max-idle-conns-per-host=1000", "--http-idle-conn-timeout=90s",
	}
)

// installationsIn leaves out each setting of which hide would hide a part.
func installationsIn(inv *build.Inventory, hide func(string) string) (found []Installation) {
	holdsSecret := func(setting string) bool { return hide(setting) != setting }
	for _, o := range inv.Objects {
		installation := Installation{Origin: o.Origin()}
		if operator, isOperator := containerWith(o, operatorImage); isOperator {
			installation.takeContainer(operator)
			installation.NoWebhooks = !slices.ContainsFunc(inv.Objects, func(other *build.Object) bool {
				_, isWebhooks := containerWith(other, webhooksImage)
				return isWebhooks && other.Bundle.Group() == o.Bundle.Group()
			})
		} else if values := kedaValues(o); values != nil {
			installation.takeValues(values)
		}
		installation.OperatorEnv = slices.DeleteFunc(installation.OperatorEnv, holdsSecret)
		installation.OperatorFlags = slices.DeleteFunc(installation.OperatorFlags, holdsSecret)
		if installation.String() != "" {
			found = append(found, installation)
		}
	}
	return found
}

func containerWith(o *build.Object, image *regexp.Regexp) (keda.Container, bool) {
	if o.Kind != "Deployment" || !o.Mentions(image) {
		return keda.Container{}, false
	}
	return lo.Find(lo.FromPtr(o.Pod()).Containers, func(c keda.Container) bool { return image.MatchString(c.Image) })
}

func (i *Installation) takeContainer(operator keda.Container) {
	for _, variable := range operator.Env {
		i.addVariable(variable.Name, variable.Value)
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
			i.addFlag(name, value)
		}
	}
}

// argoSource is one source of an Argo CD Application.
type argoSource struct {
	Chart string
	Helm  struct {
		Values       string
		ValuesObject json.RawMessage
		Parameters   []struct{ Name, Value string }
	}
}

// kedaValues returns the values with which a HelmRelease or an Argo CD Application installs KEDA's
// chart. It returns nil for any other object.
func kedaValues(o *build.Object) *keda.Document {
	if o.Kind != "HelmRelease" && o.Kind != "Application" || !o.Mentions(chartName) {
		return nil
	}
	var view struct {
		Spec struct {
			// A HelmRelease has these.
			Chart    struct{ Spec struct{ Chart string } }
			ChartRef struct{ Name string }
			Values   json.RawMessage
			// An Application has these.
			Source  argoSource
			Sources []argoSource
		}
	}
	o.Decode(&view)
	if chartName.MatchString(cmp.Or(view.Spec.Chart.Spec.Chart, view.Spec.ChartRef.Name)) {
		return keda.Edit(view.Spec.Values)
	}
	source, found := lo.Find(append(view.Spec.Sources, view.Spec.Source), func(s argoSource) bool { return chartName.MatchString(s.Chart) })
	if !found {
		return nil
	}
	// valuesObject replaces values. Broken values are for Argo CD to report.
	text := source.Helm.ValuesObject
	if text == nil {
		_ = new(document.Budget).Parse([]byte(source.Helm.Values), func(root *yaml.Node) (err error) {
			text, err = yamlfile.JSON(root)
			return err
		})
	}
	values := keda.Edit(text)
	for _, parameter := range source.Helm.Parameters {
		values.Set(keda.PathOf(parameter.Name), keda.ValueOf(parameter.Value))
	}
	return values
}

// takeValues follows the chart's template of the operator's Deployment.
func (i *Installation) takeValues(values *keda.Document) {
	// A template prints a number or a switch just as it does a text.
	printed := func(path keda.Path) string {
		if text, isText := values.Get(path).Text(); isText {
			return text
		}
		return string(values.Get(path))
	}
	at := func(path string) string { return printed(keda.PathOf(path)) }
	i.NoWebhooks = at("webhooks.enabled") == "false"
	i.addVariable("KEDA_HTTP_DEFAULT_TIMEOUT", at("http.timeout"))
	i.addVariable("KEDA_HTTP_MIN_TLS_VERSION", at("http.minTlsVersion"))
	if at("http.keepAlive.enabled") == "false" {
		i.addVariable("KEDA_HTTP_DISABLE_KEEP_ALIVE", "true")
	}
	i.addVariable("KEDA_RESTRICT_SECRET_ACCESS", at("permissions.operator.restrict.secret"))
	for _, variable := range values.Children(keda.Path{"env"}) {
		i.addVariable(printed(variable.With("name")), printed(variable.With("value")))
	}
	i.addFlag("--disable-compression", at("operator.disableCompression"))
	for _, flag := range values.Children(keda.PathOf("extraArgs.keda")) {
		i.addFlag("--"+flag.Last(), printed(flag))
	}
}

// addVariable takes only KEDA's own. Others are credentials, or proxies that no stand-in is behind.
func (i *Installation) addVariable(name, value string) {
	if strings.HasPrefix(name, "KEDA_") && matters(name, value) {
		i.OperatorEnv = append(i.OperatorEnv, name+"="+value)
	}
}

func (i *Installation) addFlag(name, value string) {
	if matters(name, value) {
		i.OperatorFlags = append(i.OperatorFlags, name+"="+value)
	}
}

func matters(name, value string) bool {
	return value != "" && !wiring.MatchString(name) && !slices.Contains(defaults, name+"="+value)
}
