package scenarios

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// validate returns the first mistake that can be known before a cluster starts.
func (s *Scenario) validate(root *yaml.Node) error {
	if strings.TrimSpace(s.Title) == "" {
		return yamlfile.At(yamlfile.Find(root, "title"), "the title is missing; add `title:` with one line about the input")
	}
	if err := checkNoEmptyItems(root); err != nil {
		return err
	}
	if !slices.Contains([]matrix.Class{"", matrix.Fault, matrix.Trap}, s.Class) {
		return yamlfile.At(yamlfile.Find(root, "class"), "class cannot be %q; use fault if the manifest is correct, and trap if it is wrong", s.Class)
	}
	if s.FoundBy != "" && s.FoundBy != "explore" {
		return yamlfile.At(yamlfile.Find(root, "foundBy"), "foundBy cannot be %q; write `foundBy: explore`, or link to a report under source", s.FoundBy)
	}
	if !slices.Contains([]string{"", "amd64", "arm64"}, s.Requires.Architecture) {
		return yamlfile.At(yamlfile.Find(root, "requires", "architecture"), "architecture cannot be %q; use amd64 or arm64", s.Requires.Architecture)
	}
	if len(s.Steps) == 0 {
		return yamlfile.At(yamlfile.Find(root, "steps"), "there are no steps; add `steps:` with at least one `- apply:`")
	}
	for i, step := range s.Steps {
		if err := step.validate(yamlfile.Find(root, "steps", i)); err != nil {
			return err
		}
	}
	return cmp.Or(s.checkSubject(root), s.checkStepsHaveEffect(root), s.checkProblem(root), s.checkOutcomes(root))
}

// checkNoEmptyItems is needed because the decoder drops an empty item silently, and an empty symptom
// would match every message.
func checkNoEmptyItems(root *yaml.Node) error {
	for _, list := range []string{"symptoms", "patterns", "triggers", "steps", "known"} {
		for _, item := range children(root, list) {
			if isBlank(item) {
				return yamlfile.At(item, "this item of %s is empty; fill it in or remove it", list)
			}
		}
	}
	return nil
}

func isBlank(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.ShortTag() == "!!null" || strings.TrimSpace(node.Value) == "")
}

func (s *Scenario) checkSubject(root *yaml.Node) error {
	switch _, found := s.SubjectReference(); {
	case found:
		return nil
	case s.Subject != "":
		return yamlfile.At(yamlfile.Find(root, "subject"), "no step applies a ScaledObject or ScaledJob named %q; correct subject or leave it out", s.Subject)
	}
	return yamlfile.At(yamlfile.Find(root, "steps"), "no step applies a ScaledObject or ScaledJob, so there is nothing to judge; add one, or correct the spelling of its kind")
}

// checkStepsHaveEffect finds steps that are well formed but have nothing to act on.
func (s *Scenario) checkStepsHaveEffect(root *yaml.Node) error {
	subject, _ := s.SubjectReference()
	for i, step := range s.Steps {
		node := yamlfile.Find(root, "steps", i)
		switch {
		case step.Delete != nil && step.Delete.IsScalable() && !stores(s.Steps[:i], *step.Delete):
			return yamlfile.At(node, "no earlier step applies the %s %q; correct the name, or apply it first", step.Delete.Kind, step.Delete.Name)
		case step.Scale != nil && subject.Kind != "ScaledObject":
			return yamlfile.At(node, "scale sets the replicas of a ScaledObject's target, and the subject is a %s; remove the step", subject.Kind)
		case step.Readings != nil && subject.Kind != "ScaledObject":
			return yamlfile.At(node, "readings are of a ScaledObject's target, and the subject is a %s; remove the step", subject.Kind)
		case step.Pods.Ends() && !stores(s.Steps[:i], subject):
			return yamlfile.At(node, "no pod runs yet; apply the %s first", subject.Kind)
		case step.Apply != nil && mentions(step.Apply, tokenSecretPlaceholder) && len(ServiceAccounts(s.Steps[:i])) != 1:
			return yamlfile.At(node, "%s is the Secret of a ServiceAccount; apply exactly one in an earlier step", tokenSecretPlaceholder)
		case step.Times > 0 && !stores(s.Steps[:i], subject):
			return yamlfile.At(node, "nothing reads the metric yet, so it would fail for ever; apply the %s first", subject.Kind)
		case step.Metric != "":
			if err := s.checkMetricIsRead(step, node); err != nil {
				return err
			}
		case step.Expect != nil && step.Expect.Request != "" && !s.UsesStandIns():
			return yamlfile.At(node, "only a stand-in records requests; point a trigger at a host such as prometheus.%s", standInPlaceholder)
		case step.Expect != nil && step.Expect.Same && !wasSeenBefore(s.Steps[:i], step.Expect):
			return yamlfile.At(node, "same compares with an earlier expect on that kind and name; add one, before the step that might replace the object")
		}
	}
	return nil
}

func (s *Scenario) checkMetricIsRead(step Step, node *yaml.Node) error {
	path := metricServerPlaceholder
	host := "NAME." + standInPlaceholder
	onMetricServer := s.UsesMetricServer()
	onStandIn := s.UsesStandIns()
	if step.Of != "" {
		path += "/" + step.Of
		host = step.Of + "." + standInPlaceholder
		onMetricServer = s.hasAddress(path)
		onStandIn = s.hasAddress(host)
	}
	// Twenty bits hold a little more than a million.
	_, notWhole := strconv.ParseUint(step.Metric, 10, 20)
	switch {
	case !onMetricServer && !onStandIn:
		return yamlfile.At(node, "no trigger reads this metric; point one at %s or at %s", path, host)
	case onStandIn && step.Metric != MetricFails && notWhole != nil:
		return yamlfile.At(node, "a stand-in cannot report %s; use a whole number from 0 to a million", step.Metric)
	}
	return nil
}

// hasAddress reports whether an applied object holds an address, and not just a longer one.
func (s *Scenario) hasAddress(address string) bool {
	whole := regexp.MustCompile(`[^a-z0-9-]` + regexp.QuoteMeta(address) + `[^a-z0-9-]`)
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Apply != nil && whole.Match(step.Apply.JSON) })
}

// wasSeenBefore looks for an expect step on the same objects, with some action after it.
func wasSeenBefore(steps []Step, expect *Expect) bool {
	acted := false
	for _, step := range slices.Backward(steps) {
		if step.Expect == nil {
			acted = true
		} else if acted && step.Expect.Kind == expect.Kind && step.Expect.Name == expect.Name && !step.Expect.Absent {
			return true
		}
	}
	return false
}

// stores reports whether one of the steps applies the object, other than in a dry run.
func stores(steps []Step, object Reference) bool {
	return slices.ContainsFunc(steps, func(step Step) bool {
		return step.Apply != nil && !step.DryRun && step.Apply.Kind == object.Kind && step.Apply.Name == object.Name
	})
}
