package scenarios

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

func (s Step) validate(node *yaml.Node) error {
	switch actions := s.actions(); {
	case len(actions) == 0:
		return yamlfile.At(node, "this step does nothing; give a value to one of apply, delete, restart, scale, metric, readings, pods, namespaceLabels and expect")
	case len(actions) > 1:
		return yamlfile.At(node, "this step has %s; start a new step with \"- \" for each", strings.Join(actions, " and "))
	case s.Apply == nil && (s.DryRun || s.MayBeRejected):
		return yamlfile.At(node, "dryRun and mayBeRejected go only with apply; remove them from this %s step", actions[0])
	case s.Apply == nil && (s.Strict || s.ServerSide || s.OlderSchema):
		return yamlfile.At(node, "strict, serverSide and olderSchema go only with apply; remove them from this %s step", actions[0])
	case s.OlderSchema && (!s.Apply.IsScalable() || s.DryRun):
		return yamlfile.At(node, "olderSchema stores a ScaledObject or a ScaledJob; remove it from a dry run, and from any other kind")
	case has(node, "pod") && s.Readings == nil && !s.Pods.Ends():
		return yamlfile.At(node, "pod goes only with readings, `pods: succeed` and `pods: fail`; remove it from this step")
	case has(node, "pod") && (s.Pod == 0 || !isCount(yamlfile.Find(node, "pod"), s.Pod)):
		return yamlfile.At(node, "pod counts the pods that run, from the oldest; use a whole number, 1 or more")
	case s.Metric == "" && (s.Of != "" || has(node, "times")):
		return yamlfile.At(node, "of and times go only with metric; remove them from this %s step", actions[0])
	}
	switch {
	case s.Apply != nil:
		return s.Apply.validate(yamlfile.Find(node, "apply"))
	case s.Delete != nil && s.Delete.Name == "":
		return yamlfile.At(node, "delete lacks a name; write it as `delete: {kind: ScaledObject, name: app}`")
	case s.Delete != nil:
		return s.Delete.validate(yamlfile.Find(node, "delete"))
	case s.Expect != nil:
		return s.Expect.validate(yamlfile.Find(node, "expect"))
	case s.Restart != "" && s.Restart != "operator":
		return yamlfile.At(node, "%q cannot be restarted; write `restart: operator`", s.Restart)
	case s.Scale != nil && !isCount(yamlfile.Find(node, "scale"), *s.Scale):
		return yamlfile.At(node, "scale is a number of replicas; use a whole number, 0 or more")
	case s.Metric != "":
		return s.validateMetric(node)
	case s.Readings != nil:
		return s.Readings.validate(yamlfile.Find(node, "readings"))
	case s.Pods != "" && !slices.Contains([]PodAction{PodsReady, PodsEndSlowly, PodsSucceed, PodsFail}, s.Pods):
		return yamlfile.At(node, "pods cannot be %q; use ready, end-slowly, succeed or fail", s.Pods)
	case len(s.NamespaceLabels) > 0:
		return checkLabels(yamlfile.Find(node, "namespaceLabels"), s.NamespaceLabels)
	}
	return nil
}

func checkLabels(node *yaml.Node, labels map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		mistakes := slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(labels[key]))
		if len(mistakes) > 0 {
			return yamlfile.At(yamlfile.Find(node, key), "%q with the value %q is no label: %s", key, labels[key], mistakes[0])
		}
	}
	return nil
}

func (s Step) validateMetric(node *yaml.Node) error {
	switch {
	case !slices.Contains([]string{MetricFails, MetricNaN, MetricNone}, s.Metric) && !isFinite(s.Metric):
		return yamlfile.At(node, "metric cannot be %q; use a finite number such as 2.5, or `fail`, `NaN` or `none`", s.Metric)
	case s.Of != "" && (!nameSyntax.MatchString(s.Of) || s.Of == "api"):
		return yamlfile.At(node, "of cannot be %q; use lower-case letters, digits and inner hyphens, other than \"api\"", s.Of)
	case has(node, "times") && s.Metric != MetricFails:
		return yamlfile.At(node, "times counts failures; write `metric: fail`, or remove it")
	case has(node, "times") && (s.Times == 0 || !isCount(yamlfile.Find(node, "times"), s.Times)):
		return yamlfile.At(node, "times is a number of failures; use a whole number, 1 or more")
	}
	return nil
}

func (r *Readings) validate(node *yaml.Node) error {
	isEmpty := !has(node, "cpu") && !has(node, "memory")
	areWhole := isCount(yamlfile.Find(node, "cpu"), r.CPU) && isCount(yamlfile.Find(node, "memory"), r.Memory)
	switch {
	case r.Absent && (!isEmpty || r.Without != ""):
		return yamlfile.At(node, "readings that are absent have no values; remove absent, or all else")
	case isEmpty && !r.Absent, !areWhole:
		return yamlfile.At(node, "readings takes cpu, memory or both, in whole percent of one pod's request, as in `readings: {cpu: 150}`")
	}
	return nil
}

// actions names the actions that the step has, of which there must be one.
func (s Step) actions() []string {
	present := map[string]bool{
		"apply":           s.Apply != nil,
		"delete":          s.Delete != nil,
		"restart":         s.Restart != "",
		"scale":           s.Scale != nil,
		"metric":          s.Metric != "",
		"readings":        s.Readings != nil,
		"pods":            s.Pods != "",
		"namespaceLabels": len(s.NamespaceLabels) > 0,
		"expect":          s.Expect != nil,
	}
	return slices.Sorted(maps.Keys(lo.PickByValues(present, []bool{true})))
}

// isCount looks at the node too, because the decoder cuts 2.5 down to 2.
func isCount(node *yaml.Node, value int) bool {
	return node.ShortTag() != "!!float" && value >= 0 && value <= math.MaxInt32
}

func isFinite(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func (o *Object) validate(node *yaml.Node) error {
	for _, identity := range [][]any{{"apiVersion"}, {"kind"}, {"metadata", "name"}} {
		if err := checkNoPlaceholders(yamlfile.Find(node, identity...)); err != nil {
			return err
		}
	}
	for _, key := range []string{"dryRun", "mayBeRejected", "strict", "serverSide", "olderSchema"} {
		if has(node, key) {
			return yamlfile.At(node, "%s belongs to the step, not to the object; indent it as far as apply", key)
		}
	}
	return eachPlaceholder(node, func(_ string, unknown error) error { return unknown })
}

// checkNoPlaceholders refuses a placeholder where it would not be filled in.
func checkNoPlaceholders(node *yaml.Node) error {
	return eachPlaceholder(node, func(placeholder string, unknown error) error {
		if unknown != nil || placeholder == escapedOpening {
			return nil
		}
		return fmt.Errorf("%s is not filled in here; placeholders work in an applied object, apart from its apiVersion, kind and name", placeholder)
	})
}

// eachPlaceholder calls check for each placeholder, with the error that filling it in would give.
// It returns the first error from check, at the line of its placeholder.
func eachPlaceholder(node *yaml.Node, check func(placeholder string, unknown error) error) error {
	for _, placeholder := range placeholdersIn(node.Value) {
		_, unknown := Values{}.resolve(placeholder)
		if err := check(placeholder, unknown); err != nil {
			return yamlfile.At(node, "%v", err)
		}
	}
	for _, child := range node.Content {
		if err := eachPlaceholder(child, check); err != nil {
			return err
		}
	}
	return nil
}

func (r Reference) validate(node *yaml.Node) error {
	if r.Kind == "" {
		return yamlfile.At(node, "the kind is missing; add one, such as `kind: ScaledObject`")
	}
	if _, common := defaultAPIVersion(r.Kind); !common && r.APIVersion == "" {
		return yamlfile.At(yamlfile.Find(node, "kind"), "the kind %q needs an apiVersion; add one, or correct the kind's spelling", r.Kind)
	}
	return checkNoPlaceholders(node)
}
