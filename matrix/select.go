package matrix

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Select resolves the values of --k8s and --keda into pairs, oldest first. An empty kubernetes
// means the newest. An empty keda, or the word "default", gives each Kubernetes version the
// newest KEDA whose documented window includes it or, if it is newer than every window, the newest.
func (m *Matrix) Select(kubernetes, keda string) ([]Pair, error) {
	clusters, err := m.selectKubernetes(kubernetes)
	if err != nil {
		return nil, err
	}
	chosen, withDefault, err := m.selectKEDA(keda)
	if err != nil {
		return nil, err
	}
	var pairs []Pair
	for _, cluster := range clusters {
		releases := slices.Clone(chosen)
		if withDefault {
			release, err := m.defaultKEDA(cluster.Minor)
			if err != nil {
				return nil, err
			}
			releases = append(releases, release)
		}
		for _, release := range sortedOnce(releases) {
			pairs = append(pairs, Pair{cluster, release})
		}
	}
	return pairs, nil
}

// sortedOnce keeps one entry for each version. A patch that was asked for by name has no Packages,
// so it sorts first and is the one that stays.
func sortedOnce(releases []KEDA) []KEDA {
	slices.SortFunc(releases, func(a, b KEDA) int {
		return cmp.Or(a.Version.Compare(b.Version), cmp.Compare(a.Packages, b.Packages))
	})
	return slices.CompactFunc(releases, func(a, b KEDA) bool { return a.Version == b.Version })
}

func (m *Matrix) defaultKEDA(kubernetes Version) (KEDA, error) {
	for _, release := range slices.Backward(m.KEDA) {
		if release.Window.Contains(kubernetes) {
			return release, nil
		}
	}
	documentsLater := func(release KEDA) bool { return release.Window != nil && release.Window.To.Compare(kubernetes) > 0 }
	if !slices.ContainsFunc(m.KEDA, documentsLater) {
		return m.KEDA[len(m.KEDA)-1], nil
	}
	return KEDA{}, fmt.Errorf("no KEDA release documents Kubernetes %s as supported; choose one with --keda", kubernetes)
}

func (m *Matrix) selectKubernetes(list string) ([]Kubernetes, error) {
	listed := axis{name: "Kubernetes"}
	for _, k := range m.Kubernetes {
		listed.versions = append(listed.versions, k.Minor)
	}
	var chosen []Kubernetes
	for _, term := range terms(list, "newest") {
		picks, err := listed.resolve(term)
		if err != nil {
			return nil, err
		}
		for _, pick := range picks {
			chosen = append(chosen, m.Kubernetes[pick.index].atPatch(pick.patch))
		}
	}
	slices.SortFunc(chosen, func(a, b Kubernetes) int {
		return cmp.Or(a.Release.Compare(b.Release), a.Packages.Compare(b.Packages))
	})
	return slices.Compact(chosen), nil
}

// atPatch makes every source run exactly that patch. The pinned node image fits no other.
func (k Kubernetes) atPatch(patch Version) Kubernetes {
	if patch == "" {
		return k
	}
	if patch != k.Release {
		k.NodeDigest = ""
	}
	k.Release = patch
	k.Packages = patch
	return k
}

func (m *Matrix) selectKEDA(list string) (chosen []KEDA, withDefault bool, err error) {
	listed := axis{name: "KEDA"}
	for _, k := range m.KEDA {
		listed.versions = append(listed.versions, k.Version)
	}
	for _, term := range terms(list, "default") {
		switch {
		case term == "default":
			withDefault = true
		case isCheckout(term):
			checkout, err := m.checkout(term)
			if err != nil {
				return nil, false, err
			}
			chosen = append(chosen, checkout)
		default:
			picks, err := listed.resolve(term)
			if err != nil {
				return nil, false, err
			}
			for _, pick := range picks {
				release := m.KEDA[pick.index]
				chosen = append(chosen, release.atPatch(pick.patch))
				for _, patch := range release.OtherPatches {
					if term == "all" {
						chosen = append(chosen, release.atPatch(patch))
					}
				}
			}
		}
	}
	return chosen, withDefault, nil
}

// atPatch makes every source run exactly that patch.
func (k KEDA) atPatch(patch Version) KEDA {
	if patch != "" {
		k.Version = patch
		k.Packages = ""
		k.OtherPatches = nil
	}
	return k
}

// terms splits the value of a flag at its commas.
func terms(list, ifEmpty string) []string {
	var result []string
	for term := range strings.SplitSeq(list, ",") {
		if term = strings.TrimSpace(term); term != "" {
			result = append(result, term)
		}
	}
	if result == nil {
		return []string{ifEmpty}
	}
	return result
}

// axis is one side of the matrix.
type axis struct {
	name     string
	versions []Version
}

// pick is an entry of an axis, and the patch that the user insisted on, if any.
type pick struct {
	index int
	patch Version
}

var rangeSyntax = regexp.MustCompile(`^(v?[\d.]+)\s*[-–]\s*(v?[\d.]+)$`)

// resolve takes a version, a range, "newest" or "all".
func (a axis) resolve(term string) ([]pick, error) {
	newest := len(a.versions) - 1
	ends := rangeSyntax.FindStringSubmatch(term)
	switch {
	case term == "all":
		return picksBetween(0, newest), nil
	case term == "newest":
		return picksBetween(newest, newest), nil
	case ends == nil:
		one, err := a.find(term)
		return []pick{one}, err
	}
	from, err := a.find(ends[1])
	if err != nil {
		return nil, err
	}
	to, err := a.find(ends[2])
	switch {
	case err != nil:
		return nil, err
	case from.patch != "" || to.patch != "":
		return nil, fmt.Errorf("the %s range %q must run between minor versions; list patches with commas", a.name, term)
	case from.index > to.index:
		return nil, fmt.Errorf("the %s range %q runs backwards; write %s-%s", a.name, term, ends[2], ends[1])
	}
	return picksBetween(from.index, to.index), nil
}

func picksBetween(first, last int) []pick {
	var picks []pick
	for index := first; index <= last; index++ {
		picks = append(picks, pick{index: index})
	}
	return picks
}

// find returns the entry of exactly that version, or else the newest entry of its minor.
func (a axis) find(text string) (pick, error) {
	if version, err := parseVersion(text); err == nil {
		found := pick{index: slices.Index(a.versions, version)}
		if version.hasPatch() {
			found.patch = version
		}
		for index, listed := range slices.Backward(a.versions) {
			if found.index < 0 && listed.Minor() == version.Minor() {
				found.index = index
			}
		}
		if found.index >= 0 {
			return found, nil
		}
	}
	var choices []string
	for _, listed := range a.versions {
		choices = append(choices, string(listed))
	}
	return pick{}, fmt.Errorf("unknown %s version %q; choose from %s, a range of them, newest or all", a.name, text, strings.Join(choices, ", "))
}
