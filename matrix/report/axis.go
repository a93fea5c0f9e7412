package report

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/keda-compat/keda-compat/matrix"
)

// axis is one side of the grid, oldest first.
type axis struct {
	versions []matrix.Version
	// labels holds a version's minor, or all of it for a checkout or one of two patches.
	labels map[matrix.Version]string
}

func newAxis(versions []matrix.Version) axis {
	a := axis{slices.Compact(slices.SortedFunc(slices.Values(versions), matrix.Version.Compare)), map[matrix.Version]string{}}
	releases := map[matrix.Version]int{}
	for _, version := range a.versions {
		if revision(version) == "" {
			releases[version.Minor()]++
		}
	}
	for _, version := range a.versions {
		a.labels[version] = string(version)
		if revision(version) == "" && releases[version.Minor()] == 1 {
			a.labels[version] = string(version.Minor())
		}
	}
	return a
}

// revision is the commit of a checkout, and empty for a release.
func revision(version matrix.Version) string {
	_, commit, _ := strings.Cut(string(version), "+")
	return commit
}

// ranges names the chosen versions, as in "2.4", "2.8–2.12". A range skips no minor.
func (a axis) ranges(chosen []matrix.Version) []string {
	var ranges []string
	var first, last string
	for _, version := range a.versions {
		if !slices.Contains(chosen, version) {
			continue
		}
		label := a.labels[version]
		if isNextMinor(last, label) {
			ranges[len(ranges)-1] = first + "–" + label
		} else {
			first, ranges = label, append(ranges, label)
		}
		last = label
	}
	return ranges
}

func isNextMinor(label, next string) bool {
	version, err := semver.NewVersion(label)
	return err == nil && strings.Count(label, ".") == 1 && version.IncMinor().String() == next+".0"
}
