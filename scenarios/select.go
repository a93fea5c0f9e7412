package scenarios

import (
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"
)

// everything is the pattern that selects all scenarios, so none may have it as its name.
const everything = "all"

// Select returns the scenarios that match a comma-separated list of names and globs, in the
// order of all. An empty list, or "all", selects everything.
func Select(all []*Scenario, patterns string) ([]*Scenario, error) {
	chosen := map[*Scenario]bool{}
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern = strings.TrimSpace(pattern)
		if pattern == "" {
			continue
		}
		matches, err := matching(all, pattern)
		if err != nil {
			return nil, err
		}
		for _, scenario := range matches {
			chosen[scenario] = true
		}
	}
	return lo.Filter(all, func(s *Scenario, _ int) bool { return len(chosen) == 0 || chosen[s] }), nil
}

func matching(all []*Scenario, pattern string) ([]*Scenario, error) {
	var matches []*Scenario
	var names []string
	for _, scenario := range all {
		matched, err := path.Match(pattern, scenario.Name)
		if err != nil {
			return nil, fmt.Errorf("%q is not a scenario's name or a glob such as cpu-*: %w", pattern, err)
		}
		if matched || pattern == everything {
			matches = append(matches, scenario)
		}
		names = append(names, scenario.Name)
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("no scenario matches %q; the choices are %s", pattern, strings.Join(names, ", "))
	}
	return matches, nil
}
