package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
	"github.com/keda-compat/keda-compat/matrix"
)

// lacking is a backend that notes each pair that it fetches, and cannot get one version of KEDA or Kubernetes.
type lacking struct {
	cluster.Backend
	version matrix.Version
	log     io.Writer
}

func (l lacking) Fetch(_ context.Context, pair matrix.Pair) error {
	_, _ = fmt.Fprintln(l.log, "fetching", pair)
	if pair.KEDA.Version == l.version || pair.Kubernetes.Minor == l.version {
		return errors.New("no such release")
	}
	return nil
}

func fetchRouteWithout(t *testing.T, version matrix.Version, via string) (steps []matrix.Pair, said string, err error) {
	_, from := pairOf(t, "1.26", "2.10")
	_, to := pairOf(t, "1.28", "2.15")
	request, err := newUpgradeRequest(Options{Via: via}, from, to)
	require.NoError(t, err)
	var log strings.Builder
	e := &Engine{Options: Options{Progress: &log}, backend: backend.Choice{Backend: lacking{version: version, log: &log}}}
	steps, err = e.fetchRoute(t.Context(), request)
	return steps, log.String(), err
}

func TestARouteAroundAReleaseIsSaidBeforeItIsFetched(t *testing.T) {
	steps, said, err := fetchRouteWithout(t, "2.12.1", "")
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(steps), "2.12.1")
	assert.Regexp(t, `(?s)^Route from .*fetching 1.26/2.12.1\nnotice: [^\n]*no such release\nRoute from `, said)
}

func TestNoRouteGoesAroundAReleaseThatTheUserNamed(t *testing.T) {
	for _, keda := range []matrix.Version{"2.10.1", "2.12.1", "2.15.1"} {
		_, said, err := fetchRouteWithout(t, keda, "2.12")
		require.ErrorContains(t, err, string(keda)+" cannot run: no such release")
		assert.Equal(t, 1, strings.Count(said, "Route from"))
	}
}

func TestAKubernetesThatCannotBeFetchedIsNotBlamedOnKEDA(t *testing.T) {
	for _, minor := range []matrix.Version{"1.27", "1.28"} {
		_, said, err := fetchRouteWithout(t, minor, "")
		assert.ErrorContains(t, err, "Kubernetes "+string(minor)+" cannot be fetched, and no route can skip it: no such release")
		assert.NotContains(t, said, "without KEDA")
		assert.NotRegexp(t, `fetching .*/2\.1[1-5]`, said, "no later KEDA is fetched in vain")
	}
}
