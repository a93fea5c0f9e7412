package scenarios

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// checkProblem makes sure that the scenario either names a shared problem or describes its own.
func (s *Scenario) checkProblem(root *yaml.Node) error {
	for _, key := range []string{"source", "foundBy", "cause", "workaround", "symptoms", "patterns", "usualCause", "frame", "triggers", "field"} {
		if s.Problem != "" && has(root, key) {
			return yamlfile.At(yamlfile.Find(root, key), "%s comes from the problem %s; remove it, or remove `problem:` to describe one of your own", key, s.Problem)
		}
	}
	for i, pattern := range s.Patterns {
		expression, err := regexp.Compile(pattern)
		switch node := yamlfile.Find(root, "patterns", i); {
		case err != nil:
			return yamlfile.At(node, "this pattern is no regular expression: %v", err)
		case expression.MatchString(""):
			return yamlfile.At(node, "this pattern matches every message; give it words that must be there")
		}
	}
	if s.Field != "" {
		return checkPath(yamlfile.Find(root, "field"), s.Field)
	}
	return checkProblemName(root, s.Problem)
}

func checkProblemName(parent *yaml.Node, name string) error {
	if _, exists := sharedProblems()[name]; exists || name == "" {
		return nil
	}
	names := slices.Sorted(maps.Keys(sharedProblems()))
	return yamlfile.At(yamlfile.Find(parent, "problem"), "there is no shared problem %q; leave it out, or use one of %s", name, strings.Join(names, ", "))
}

func (s *Scenario) checkOutcomes(root *yaml.Node) error {
	if err := cmp.Or(checkOutcome(root, "want", s.Want), checkReasons(root, "wantReason", s.WantReason, s.Want)); err != nil {
		return err
	}
	for i, known := range s.Known {
		node := yamlfile.Find(root, "known", i)
		if known.Outcome == s.Want {
			return yamlfile.At(yamlfile.Find(node, "outcome"), "%s is what the scenario wants, so it is no known issue; list only ranges that differ from want", s.Want)
		}
		err := cmp.Or(
			checkOutcome(node, "outcome", known.Outcome),
			checkReasons(node, "reason", known.Reason, known.Outcome),
			checkProblemName(node, known.Problem),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func checkOutcome(parent *yaml.Node, key string, outcome matrix.Outcome) error {
	choices := lo.Map(matrix.Findings(), func(finding matrix.Outcome, _ int) string { return string(finding) })
	switch {
	case outcome == "":
		return yamlfile.At(yamlfile.Find(parent, key), "%s is missing; add `%s:` with one of %s", key, key, strings.Join(choices, ", "))
	case !slices.Contains(choices, string(outcome)):
		return yamlfile.At(yamlfile.Find(parent, key), "%s cannot be %q; use one of %s", key, outcome, strings.Join(choices, ", "))
	}
	return nil
}

func checkReasons(parent *yaml.Node, key string, reasons AnyOf, outcome matrix.Outcome) error {
	choices := verdict.ReasonsFor(outcome)
	for _, reason := range reasons {
		if !slices.Contains(choices, reason) {
			return yamlfile.At(yamlfile.Find(parent, key), "%q is no reason for %s; use one of %s", reason, outcome, strings.Join(choices, ", "))
		}
	}
	return nil
}
