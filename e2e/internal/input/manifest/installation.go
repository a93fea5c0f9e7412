package manifest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/matrix"
)

// Installation is a KEDA that the input deploys, by how it differs from a release's own manifests.
type Installation struct {
	Origin string
	matrix.Settings
}

var (
	// These name files, addresses and leases of the user's cluster, and change no answer.
	wiring        = regexp.MustCompile(`^(--(ca-dir|k8s-cluster-name|enable-opentelemetry-metrics|.*-address|.*-path)$|KEDA_OPERATOR_LEADER_)`)
	operatorImage = regexp.MustCompile(`(^|/)keda(:|@|$)`)
	webhooksImage = regexp.MustCompile(`(^|/)keda-admission-webhooks(:|@|$)`)

	// defaults are what KEDA's chart spells out, and the operator would do anyway.
	defaults = []string{
		"KEDA_HTTP_DEFAULT_TIMEOUT=3000", "KEDA_HTTP_MIN_TLS_VERSION=TLS12", "KEDA_RESTRICT_SECRET_ACCESS=false", "--disable-compression=true",
		"--http-max-idle-conns=0", "--http-max-idle-conns-per-host=1000", "--http-idle-conn-timeout=90s",
	}
)

func (inv *inventory) installations() (found []Installation) {
	for _, d := range inv.documents {
		installation := Installation{Origin: d.origin()}
		if operator := containerWith(d, operatorImage); operator != nil {
			installation.takeContainer(operator)
			installation.NoWebhooks = !slices.ContainsFunc(inv.documents, func(other *document) bool {
				return other.bundle.group() == d.bundle.group() && containerWith(other, webhooksImage) != nil
			})
		} else if layers := kedaValues(d); layers != nil {
			installation.takeValues(layers)
		}
		if installation.String() != "" {
			found = append(found, installation)
		}
	}
	return found
}

func containerWith(d *document, image *regexp.Regexp) *yaml.Node {
	for _, container := range items(d.node, "spec", "template", "spec", "containers") {
		if d.kind == "Deployment" && image.MatchString(scalar(container, "image")) {
			return container
		}
	}
	return nil
}

func (i *Installation) takeContainer(operator *yaml.Node) {
	i.takeEnv(items(operator, "env"))
	args := items(operator, "args")
	for at, arg := range args {
		name, value, hasValue := strings.Cut(arg.Value, "=")
		if !hasValue {
			value = "true"
		}
		if !hasValue && at+1 < len(args) && !strings.HasPrefix(args[at+1].Value, "-") {
			value = args[at+1].Value
		}
		if strings.HasPrefix(name, "--") {
			i.addFlag(name, value)
		}
	}
}

// kedaValues returns the values with which a HelmRelease or an Argo CD Application installs KEDA's
// chart. The later layers count more.
func kedaValues(d *document) (layers []*yaml.Node) {
	spec := child(d.node, "spec")
	name := cmp.Or(scalar(spec, "chart", "spec", "chart"), scalar(spec, "chartRef", "name"))
	if d.kind == "HelmRelease" && name == "keda" {
		return []*yaml.Node{child(spec, "values")}
	}
	for _, source := range append([]*yaml.Node{child(spec, "source")}, items(spec, "sources")...) {
		if d.kind != "Application" || scalar(source, "chart") != "keda" {
			continue
		}
		// valuesObject replaces values.
		values := child(source, "helm", "valuesObject")
		_ = new(budget).parse([]byte(scalar(source, "helm", "values")), func(root *yaml.Node) error { // Argo CD reports broken ones.
			values = cmp.Or(values, root)
			return nil
		})
		layers = append(layers, values)
		for _, parameter := range items(source, "helm", "parameters") {
			layers = append(layers, below(strings.Split(scalar(parameter, "name"), "."), &yaml.Node{Kind: yaml.ScalarNode, Value: scalar(parameter, "value")}))
		}
	}
	return layers
}

// below returns mappings that hold a value at a path of keys.
func below(path []string, value *yaml.Node) *yaml.Node {
	for _, key := range slices.Backward(path) {
		value = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, value}}
	}
	return value
}

// takeValues follows the chart's template of the operator's Deployment.
func (i *Installation) takeValues(layers []*yaml.Node) {
	at := func(path string) (found *yaml.Node) {
		for _, layer := range layers {
			found = cmp.Or(child(layer, strings.Split(path, ".")...), found)
		}
		return found
	}
	isOff := func(path string) bool { return scalar(at(path)) != "" && !isTrue(at(path)) }
	i.NoWebhooks = isOff("webhooks.enabled")
	i.addVariable("KEDA_HTTP_DEFAULT_TIMEOUT", scalar(at("http.timeout")))
	i.addVariable("KEDA_HTTP_MIN_TLS_VERSION", scalar(at("http.minTlsVersion")))
	if isOff("http.keepAlive.enabled") {
		i.addVariable("KEDA_HTTP_DISABLE_KEEP_ALIVE", "true")
	}
	if isTrue(at("permissions.operator.restrict.secret")) {
		i.addVariable("KEDA_RESTRICT_SECRET_ACCESS", "true")
	}
	i.takeEnv(items(at("env")))
	i.addFlag("--disable-compression", scalar(at("operator.disableCompression")))
	extra := map[string]string{}
	for _, layer := range layers {
		for name, value := range entries(child(layer, "extraArgs", "keda")) {
			extra[name] = value.Value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		i.addFlag("--"+name, extra[name])
	}
}

func (i *Installation) takeEnv(variables []*yaml.Node) {
	for _, variable := range variables {
		i.addVariable(scalar(variable, "name"), scalar(variable, "value"))
	}
}

// addVariable takes only KEDA's own. Others are credentials, or proxies that no stand-in is behind.
func (i *Installation) addVariable(name, value string) {
	if strings.HasPrefix(name, "KEDA_") {
		i.OperatorEnv = withSetting(i.OperatorEnv, name, value)
	}
}

func (i *Installation) addFlag(name, value string) {
	i.OperatorFlags = withSetting(i.OperatorFlags, name, value)
}

func withSetting(settings []string, name, value string) []string {
	if value == "" || wiring.MatchString(name) || slices.Contains(defaults, name+"="+value) {
		return settings
	}
	return append(settings, name+"="+value)
}
