package engine

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/matrix"
)

// noReleases is the value of --via that goes straight to the last KEDA.
const noReleases = "none"

// upgradeRequest is an upgrade that has a route.
type upgradeRequest struct {
	matrix   *matrix.Matrix
	from, to matrix.Pair
	// via holds the releases on the way. It counts only if the user has chosen them, which may be none.
	via       []matrix.KEDA
	hasChosen bool
}

// Plan writes the route of an upgrade. It needs no backend, and fetches nothing.
func Plan(options Options, from, to matrix.Pair, w io.Writer) error {
	request, err := newUpgradeRequest(options, from, to)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, request.describe(request.route(nil)))
	return err
}

func newUpgradeRequest(options Options, from, to matrix.Pair) (*upgradeRequest, error) {
	m, err := options.matrixOrBuiltIn()
	if err != nil {
		return nil, err
	}
	if err := checkRoute(m, from, to); err != nil {
		return nil, err
	}
	request := &upgradeRequest{matrix: m, from: from, to: to, hasChosen: options.Via != ""}
	if request.hasChosen && options.Via != noReleases {
		request.via, err = releasesBetween(m, from, to, options.Via)
		if err != nil {
			return nil, badInput("--via: %w", err)
		}
	}
	if request.route(nil) == nil {
		return nil, badInput("every way from %s to %s with --via %s has an incompatible pair; leave --via out, and see the route with --plan", from, to, options.Via)
	}
	return request, nil
}

// checkRoute says why no upgrade can go from one pair to the other, if none can.
func checkRoute(m *matrix.Matrix, from, to matrix.Pair) error {
	for _, pair := range []matrix.Pair{from, to} {
		if incompatibility := m.ExpectedIncompatibility(pair.Kubernetes.Minor, pair.KEDA.Version); incompatibility != nil {
			return badInput("%s is incompatible, so no upgrade can start or end there. %s", pair, incompatibility.Cause)
		}
	}
	switch {
	case to.Kubernetes.Minor.Compare(from.Kubernetes.Minor) < 0 || to.KEDA.Version.Compare(from.KEDA.Version) < 0:
		return badInput("--to %s is older than --from %s; only upgrades can be rehearsed", to, from)
	case from.Kubernetes == to.Kubernetes && from.KEDA.Version == to.KEDA.Version:
		return badInput("--from and --to are both %s; to try one pair, use `keda-compat check`", from)
	case route.Best(m, from, to, nil) == nil:
		return badInput("the matrix has no way from %s to %s that goes one Kubernetes minor at a time and avoids incompatible pairs", from, to)
	}
	return nil
}

// releasesBetween reads the value of --via.
func releasesBetween(m *matrix.Matrix, from, to matrix.Pair, list string) ([]matrix.KEDA, error) {
	pairs, err := m.Select(string(from.Kubernetes.Minor), list)
	if err != nil {
		return nil, err
	}
	var releases []matrix.KEDA
	for _, pair := range pairs {
		version := pair.KEDA.Version
		if version.Compare(from.KEDA.Version) < 0 || version.Compare(to.KEDA.Version) > 0 {
			return nil, fmt.Errorf("KEDA %s is not between %s and %s; name only releases on the way, or %s", version, from.KEDA.Version, to.KEDA.Version, noReleases)
		}
		releases = append(releases, pair.KEDA)
	}
	return releases, nil
}

// route returns the steps, or nil if every route needs one of the releases to avoid.
func (u *upgradeRequest) route(avoid []matrix.Version) []matrix.Pair {
	if u.hasChosen {
		return route.Via(u.matrix, u.from, u.to, u.via, avoid)
	}
	return route.Best(u.matrix, u.from, u.to, avoid)
}

// describe lists the steps, and says why they take a KEDA that the user has not named.
func (u *upgradeRequest) describe(steps []matrix.Pair) string {
	lines := []string{fmt.Sprintf("Route from %s to %s", u.from, u.to)}
	var unnamed []string
	for number, pair := range steps {
		name := "start"
		if number > 0 {
			name = fmt.Sprint("step ", number)
		}
		note := ""
		if !pair.KEDA.Window.Contains(pair.Kubernetes.Minor) {
			note = " (outside KEDA's documented window)"
		}
		lines = append(lines, fmt.Sprintf("  %-7s Kubernetes %s with KEDA %s%s", name, pair.Kubernetes.Minor, pair.KEDA.Version, note))
		if !u.hasChosen && pair.KEDA.Version != u.from.KEDA.Version && pair.KEDA.Version != u.to.KEDA.Version {
			unnamed = append(unnamed, string(pair.KEDA.Version))
		}
	}
	if unnamed != nil {
		lines = append(lines, fmt.Sprintf("It goes by KEDA %s to stay as near as it can to KEDA's documented windows.", strings.Join(slices.Compact(unnamed), ", ")))
		lines = append(lines, "Choose other releases with --via, or go straight with --via "+noReleases+".")
	}
	return strings.Join(lines, "\n")
}
