// Package route plans the steps of an upgrade.
package route

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// outsideCost makes any number of steps inside the documented windows better than one outside.
const outsideCost = 1000

// Best plans an upgrade: Kubernetes one minor at a time, KEDA by any number of releases, and
// never through a pair that is expected to be incompatible or a KEDA in avoid. Of those routes it
// takes the one that strays least from the documented windows, and then the shortest.
// It returns nil if there is none.
func Best(m *matrix.Matrix, from, to matrix.Pair, avoid []matrix.Version) []matrix.Pair {
	return cheapest(m, from, to, m.KEDA, len(m.KEDA)+1, avoid)
}

// Via is Best through each of the given releases, and no other.
func Via(m *matrix.Matrix, from, to matrix.Pair, via []matrix.KEDA, avoid []matrix.Version) []matrix.Pair {
	return cheapest(m, from, to, via, 1, avoid)
}

// Cost is what a step onto a pair adds to a route. It is 0 for one that no route may take.
func Cost(m *matrix.Matrix, pair matrix.Pair) int {
	if m.ExpectedIncompatibility(pair.Kubernetes.Minor, pair.KEDA.Version) != nil {
		return 0
	}
	return 1 + outsideCost*distanceFromWindow(pair)
}

// cheapest moves KEDA by at most stride of the candidates in one step.
func cheapest(m *matrix.Matrix, from, to matrix.Pair, candidates []matrix.KEDA, stride int, avoid []matrix.Version) []matrix.Pair {
	clusters := between(m.Kubernetes, from.Kubernetes, to.Kubernetes, func(k matrix.Kubernetes) matrix.Version { return k.Minor })
	releases := between(candidates, from.KEDA, to.KEDA, func(k matrix.KEDA) matrix.Version { return k.Version })
	if len(clusters) == 1 && from.Kubernetes != to.Kubernetes {
		clusters = append(clusters, to.Kubernetes)
	}
	type way struct {
		pairs []matrix.Pair
		cost  int
	}
	// best[k][r] is the cheapest way to clusters[k] with releases[r].
	best := make([][]way, len(clusters))
	for k, kubernetes := range clusters {
		best[k] = make([]way, len(releases))
		for r, release := range releases {
			pair := matrix.Pair{Kubernetes: kubernetes, KEDA: release}
			stepCost := Cost(m, pair)
			if stepCost == 0 || slices.Contains(avoid, release.Version) {
				continue
			}
			if k == 0 && r == 0 {
				best[k][r].pairs = []matrix.Pair{pair}
			}
			previous := slices.Clone(best[k][max(0, r-stride):r])
			if k > 0 && minorNumber(kubernetes.Minor)-minorNumber(clusters[k-1].Minor) <= 1 {
				previous = append(previous, best[k-1][r])
			}
			for _, before := range previous {
				cost := before.cost + stepCost
				if before.pairs != nil && (best[k][r].pairs == nil || cost <= best[k][r].cost) {
					best[k][r] = way{append(slices.Clone(before.pairs), pair), cost}
				}
			}
		}
	}
	return best[len(clusters)-1][len(releases)-1].pairs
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

func distanceFromWindow(pair matrix.Pair) int {
	window, minor := pair.KEDA.Window, minorNumber(pair.Kubernetes.Minor)
	if window == nil {
		return 1
	}
	return max(0, minorNumber(window.From)-minor, minor-minorNumber(window.To))
}

func minorNumber(version matrix.Version) int {
	_, minor, _ := strings.Cut(string(version.Minor()), ".")
	number, _ := strconv.Atoi(minor)
	return number
}
