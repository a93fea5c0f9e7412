package explore

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/matrix"
)

// onAllPairsEvery is how rarely a new case is played on every pair.
const onAllPairsEvery = 8

// isNewerThan reports that a pair's KEDA does not have all of a case's fields yet.
func (x *Exploration) isNewerThan(c vary.Case, pair int) bool {
	return x.Releases.IsNewerThan(c, x.Pairs[pair].KEDA.Version)
}

func (x *Exploration) suits(c vary.Case, pair int) bool {
	return c.Requires.Kubernetes.Contains(x.Pairs[pair].Kubernetes.Minor) && c.Requires.KEDA.Contains(x.Pairs[pair].KEDA.Version) && !x.isNewerThan(c, pair)
}

// firstPairs chooses where a new case is played. One case in onAllPairsEvery goes to all pairs, for
// which it returns nil. The others go to a diagonal of the matrix, which has each version about once.
// That is enough for most problems, since they come with one version of one program.
func (x *Exploration) firstPairs(c vary.Case) (pairs []int) {
	if c.ID()%onAllPairsEvery == 0 {
		return nil
	}
	var kubernetes, keda []matrix.Version
	for _, pair := range x.Pairs {
		kubernetes = append(kubernetes, pair.Kubernetes.Minor)
		keda = append(keda, pair.KEDA.Version)
	}
	slices.SortFunc(kubernetes, matrix.Version.Compare)
	kubernetes = slices.Compact(kubernetes)
	keda = slices.Compact(keda)
	length := max(len(kubernetes), len(keda))
	for step := range length {
		i := slices.IndexFunc(x.Pairs, func(pair matrix.Pair) bool {
			return pair.Kubernetes.Minor == kubernetes[step*len(kubernetes)/length] && pair.KEDA.Version == keda[step*len(keda)/length]
		})
		// The diagonal has an incompatible pair on it, so the case goes to all.
		if i < 0 {
			return nil
		}
		pairs = append(pairs, i)
	}
	return pairs
}

// requiresNewer returns the releases that have a case's fields, unless all under test do or none does.
func (x *Exploration) requiresNewer(c vary.Case) matrix.Range {
	for pair := len(x.Pairs) - 1; pair > 0; pair-- {
		if x.isNewerThan(c, pair-1) && !x.isNewerThan(c, pair) {
			// A range cannot name a checkout.
			release, _, _ := strings.Cut(string(x.Pairs[pair].KEDA.Version), "+")
			return matrix.Range(">=" + release)
		}
	}
	return ""
}
