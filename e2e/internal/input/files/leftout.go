package files

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxListed bounds the names on one line.
const maxListed = 8

// These sorts of files are left out although some of them may deploy something.
const (
	Hidden         = "hidden files and directories, and node_modules"
	UnnamedValues  = "values and tests of a chart that neither --values nor a release names"
	OtherFormats   = "files that are not *.yaml, *.yml or *.json"
	WithoutObjects = "files without a Kubernetes object"
)

// LeftOut holds the names of what the results do not cover, under a description of each sort.
type LeftOut map[string][]string

// Add records names under a description.
func (l LeftOut) Add(what string, names ...string) { l[what] = append(l[what], names...) }

// Forget takes back the files that turned out to be used, which are given by their real paths.
func (l LeftOut) Forget(used map[string]bool) {
	for what, paths := range l {
		l[what] = slices.DeleteFunc(paths, func(path string) bool { return used[Real(path)] })
	}
}

// Lines returns a line for each sort.
func (l LeftOut) Lines() (lines []string) {
	for _, what := range slices.Sorted(maps.Keys(l)) {
		names := slices.Compact(slices.Sorted(slices.Values(l[what])))
		if len(names) == 0 {
			continue
		}
		listed := strings.Join(names[:min(len(names), maxListed)], ", ")
		if len(names) > maxListed {
			listed += fmt.Sprintf(" and %d more", len(names)-maxListed)
		}
		lines = append(lines, fmt.Sprintf("left out: %s (%d): %s", what, len(names), listed))
	}
	return lines
}
