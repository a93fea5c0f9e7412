package report

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// maxColumns is how many KEDA versions fit side by side in a README or a terminal.
const maxColumns = 10

// axis is one side of the grid, oldest first. KEDA's versions are always named in full, since one
// patch of a minor can differ from the next.
type axis struct{ versions []matrix.Version }

func newAxis(versions []matrix.Version) axis {
	return axis{slices.Compact(slices.SortedFunc(slices.Values(versions), matrix.Version.Compare))}
}

// parts splits the columns evenly, into as few grids as fit.
func (a axis) parts() [][]matrix.Version {
	grids := max(1, (len(a.versions)+maxColumns-1)/maxColumns)
	width := max(1, (len(a.versions)+grids-1)/grids)
	return lo.Chunk(a.versions, width)
}

// ranges names the chosen versions, as in "2.4.0", "2.8.2–2.12.1". A range skips no minor, and no
// version of the axis.
func (a axis) ranges(chosen []matrix.Version) []string {
	var ranges []string
	// last is the version before, if that was chosen, and first is where its range began.
	var first, last matrix.Version
	for _, version := range a.versions {
		switch {
		case !slices.Contains(chosen, version):
			version = ""
		case follows(last, version):
			ranges[len(ranges)-1] = string(first + "–" + version)
		default:
			first = version
			ranges = append(ranges, string(version))
		}
		last = version
	}
	return ranges
}

// follows reports whether a release is of the same minor as another, or of the next.
func follows(earlier, later matrix.Version) bool {
	if earlier == "" || earlier.Commit() != "" || later.Commit() != "" {
		return false
	}
	return later.Minor() == earlier.Minor() || later.Minor() == earlier.NextMinor()
}
