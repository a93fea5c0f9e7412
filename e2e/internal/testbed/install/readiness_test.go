package install

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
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

type silence struct{}

func (silence) Next(context.Context) ([]byte, error) { return nil, nil }

func healthOf(fault error, programs *fakeKEDA) *Health {
	return &Health{cluster: fakeCluster{fault: fault}, programs: programs, logs: kedalog.NewReader(nil, silence{}, nil)}
}

func TestNoExitCountsAtTheStartIfTheClusterRestartsTheComponent(t *testing.T) {
	for _, test := range []struct {
		exit  cluster.Exit
		later string
	}{
		// The adapter ends like this while its certificate is missing.
		{cluster.Exit{Component: artifact.Adapter, Status: "exit status 0", Killed: true, Restarted: true}, "stopped from outside"},
		{cluster.Exit{Component: artifact.Webhooks, Status: "exit status 1", Restarted: true}, "crashed"},
	} {
		programs := &fakeKEDA{exits: []cluster.Exit{test.exit}}
		health := healthOf(nil, programs)
		require.ErrorContains(t, health.Check(t.Context()), test.later)
		require.NoError(t, health.failureAtStart("canary"))

		health.forgetRestarts(t.Context())
		require.NoError(t, health.Check(t.Context()))
		programs.exits = append(programs.exits, test.exit)
		require.ErrorContains(t, health.Check(t.Context()), test.later)
	}
}

func TestAPanicAtTheStartFailsTheReadinessCheckOnEitherKindOfCluster(t *testing.T) {
	for restarted, panics := range map[bool]int{false: 1, true: panicsAtStart} {
		programs := new(fakeKEDA)
		health := healthOf(nil, programs)
		for range panics {
			require.NoError(t, health.failureAtStart("canary"))
			health.logs.AddLine(artifact.Operator, "panic: boom")
			programs.exits = append(programs.exits, cluster.Exit{Component: artifact.Operator, Status: "exit status 2", Restarted: restarted})
			health.refresh(t.Context())
		}
		crash, crashed := errors.AsType[Crash](health.failureAtStart("canary"))
		require.True(t, crashed)
		assert.Equal(t, []any{true, "panic: boom", "exit status 2"}, []any{crash.Panicked, crash.Words, crash.Exit})
	}
}

func TestADeadControlPlaneIsNeverForgotten(t *testing.T) {
	health := healthOf(errors.New("etcd died"), new(fakeKEDA))
	health.forgetCrashes(t.Context())
	require.EqualError(t, health.failureAtStart("canary"), "etcd died")
}

func TestARefusedSettingFailsTheReadinessCheckAndIsNoCrash(t *testing.T) {
	for line, want := range map[string]string{
		"unknown flag: --nope":                                                      "unknown flag: --nope",
		`invalid argument "x" for "--kube-api-qps" flag`:                            `invalid argument "x"`,
		"2026-01-02T03:04:05Z\tERROR\tsetup\tinvalid KEDA_HTTP_DEFAULT_TIMEOUT\t{}": ": invalid KEDA_HTTP_DEFAULT_TIMEOUT",
	} {
		programs := &fakeKEDA{exits: []cluster.Exit{{Component: artifact.Operator, Status: "exit status 2", Restarted: true}}}
		health := healthOf(nil, programs)
		health.refresh(t.Context())
		health.noteBadSetting("keda-adapter", line)
		health.noteBadSetting("keda-operator", "2026-01-02T03:04:05Z\tERROR\tReconciler error\tinvalid value")
		require.NoError(t, health.failureAtStart("canary"))

		health.noteBadSetting("keda-operator", line)
		err := health.failureAtStart("canary")
		require.ErrorContains(t, err, want)
		assert.False(t, errors.As(err, new(Crash)))
	}
}

func TestOnlyAKilledProgramIsBlamedOnMemory(t *testing.T) {
	for status, want := range map[string]string{"signal: killed": "short of memory", "signal: bus error (core dumped)": "may be damaged"} {
		health := healthOf(nil, &fakeKEDA{exits: []cluster.Exit{{Component: artifact.Operator, Status: status, Killed: true}}})
		require.ErrorContains(t, health.Check(t.Context()), want)
	}
}
