package engine

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// fromSource returns a release at the patch that the source runs, and says once if that is another.
func (e *Engine) fromSource(listed matrix.KEDA) matrix.KEDA {
	release := e.backend.KEDA(listed)
	if release.Version != listed.Version && !slices.Contains(e.replaced, listed.Version) {
		e.replaced = append(e.replaced, listed.Version)
		e.say("notice: KEDA %s is %s from the %s source; for %s, name that patch or use --source release",
			listed.Version.Minor(), release.Version, e.backend.Source, listed.Version)
	}
	return release
}

// pairsFromSource is fromSource for each pair. Of two that become the same, one stays.
func (e *Engine) pairsFromSource(listed []matrix.Pair) []matrix.Pair {
	var pairs []matrix.Pair
	for _, pair := range listed {
		pair.KEDA = e.fromSource(pair.KEDA)
		isSame := func(other matrix.Pair) bool {
			return other.Kubernetes == pair.Kubernetes && other.KEDA.Version == pair.KEDA.Version
		}
		if !slices.ContainsFunc(pairs, isSame) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// upgradeFromSource is fromSource for every release that a route could take.
func (e *Engine) upgradeFromSource(listed *upgradeRequest) (*upgradeRequest, error) {
	request, m := *listed, *listed.matrix
	request.matrix = &m
	request.from.KEDA = e.fromSource(listed.from.KEDA)
	request.to.KEDA = e.fromSource(listed.to.KEDA)
	m.KEDA = slices.Clone(m.KEDA)
	request.via = slices.Clone(listed.via)
	for i := range m.KEDA {
		m.KEDA[i] = e.backend.KEDA(m.KEDA[i])
	}
	for i := range request.via {
		request.via[i] = e.fromSource(request.via[i])
	}
	return &request, checkRoute(&m, request.from, request.to)
}
