package keda

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

type fakeCluster struct {
	cluster.Cluster
	fault error
}

func (c fakeCluster) Fault(context.Context) error { return c.fault }

type fakeKEDA struct {
	cluster.KEDA
	exits []cluster.Exit
}

func (k *fakeKEDA) Exits(context.Context) ([]cluster.Exit, error) { return k.exits, nil }

func TestNoExitOfKEDACountsWhileItsPodsSettle(t *testing.T) {
	for _, test := range []struct {
		exit  cluster.Exit
		later error
	}{
		// The adapter ends like this while its certificate is missing.
		{cluster.Exit{Component: artifact.Adapter, Status: "exit status 0", Killed: true}, Fault{}},
		{cluster.Exit{Component: artifact.Operator, Status: "exit status 137", Killed: true}, Fault{}},
		{cluster.Exit{Component: artifact.Webhooks, Status: "exit status 1"}, Crash{}},
	} {
		installed := &fakeKEDA{exits: []cluster.Exit{test.exit}}
		m := &Monitor{Journal: newJournal(), cluster: fakeCluster{}, keda: installed}
		require.NoError(t, m.checkHealth(t.Context()))
		require.NoError(t, m.gateTrouble(true))
		require.IsType(t, test.later, m.gateTrouble(false))

		m.forgiveCrashes(t.Context())
		require.NoError(t, m.Trouble(t.Context()))
		installed.exits = append(installed.exits, test.exit)
		require.IsType(t, test.later, m.Trouble(t.Context()))
	}
}

func TestADeadControlPlaneIsNeverForgiven(t *testing.T) {
	m := &Monitor{Journal: newJournal(), cluster: fakeCluster{fault: errors.New("etcd died")}, keda: new(fakeKEDA)}
	m.forgiveCrashes(t.Context())
	require.EqualError(t, m.gateTrouble(true), "etcd died")
}
