// Package route plans the steps of an upgrade: Kubernetes one minor at a time, KEDA by any number
// of releases, and never through a pair that is expected to be incompatible. Of those routes it
// takes the one that strays least from the documented windows, and then the shortest.
package route

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// Best plans an upgrade that avoids some releases of KEDA. It returns nil if there is no route.
func Best(m *matrix.Matrix, from, to matrix.Pair, avoid []matrix.Version) []matrix.Pair {
	return gridBetween(m, from, to, m.KEDA, avoid).cornerToCorner()
}

// Via is Best through each of the given releases, and no other.
func Via(m *matrix.Matrix, from, to matrix.Pair, via []matrix.KEDA, avoid []matrix.Version) []matrix.Pair {
	grid := gridBetween(m, from, to, via, avoid)
	grid.skipsNoRelease = true
	return grid.cornerToCorner()
}

// gridBetween returns a grid that has the ends of an upgrade in its corners.
func gridBetween(m *matrix.Matrix, from, to matrix.Pair, releases []matrix.KEDA, avoid []matrix.Version) *Grid {
	rows := between(m.Kubernetes, from.Kubernetes, to.Kubernetes, func(k matrix.Kubernetes) matrix.Version { return k.Minor })
	// A move to another patch of the same minor is a step too.
	if len(rows) == 1 && from.Kubernetes != to.Kubernetes {
		rows = append(rows, to.Kubernetes)
	}
	columns := between(releases, from.KEDA, to.KEDA, func(k matrix.KEDA) matrix.Version { return k.Version })
	grid := NewGrid(m, rows, columns)
	for column, release := range columns {
		grid.isListedColumn[column] = true
		if slices.Contains(avoid, release.Version) {
			grid.forbid(column)
		}
	}
	return grid
}

// between lists first, the entries strictly between, and last if it is newer.
func between[T any](all []T, first, last T, version func(T) matrix.Version) []T {
	result := []T{first}
	for _, entry := range all {
		if version(first).Compare(version(entry)) < 0 && version(entry).Compare(version(last)) < 0 {
			result = append(result, entry)
		}
	}
	if version(first).Compare(version(last)) < 0 {
		result = append(result, last)
	}
	return result
}

func minorNumber(version matrix.Version) int {
	_, minor, _ := strings.Cut(string(version.Minor()), ".")
	number, _ := strconv.Atoi(minor)
	return number
}
