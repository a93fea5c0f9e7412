// Package install puts one KEDA on a cluster and checks that it is ready. The installation then offers
// barriers, which prove that KEDA has caught up with the cluster, and tells when KEDA has crashed.
package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	installTimeout = 5 * time.Minute
	recoveryTries  = 3
)

// KEDA is a running installation.
type KEDA struct {
	Logs       *kedalog.Reader
	Health     *Health
	Conditions *Conditions
	// Bumps are the modules that its build raised, if any.
	Bumps map[string]string
	// Manifest is the path of the manifest that it was installed from.
	Manifest string

	programs   cluster.KEDA
	components []artifact.Component
	client     *kube.Client
	canary     canary

	operator, webhooks, events *barrier
	workers                    sync.WaitGroup
	stop                       context.CancelFunc
}

// Start installs the cluster's KEDA, and passes the lines of its logs to save. Call CheckReadiness next.
func Start(ctx context.Context, c cluster.Cluster, client *kube.Client, release matrix.KEDA, save func(log, line string)) (*KEDA, error) {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	programs, err := c.InstallKEDA(ctx)
	if err != nil {
		return nil, errors.Join(c.Fault(ctx), fmt.Errorf("installing KEDA: %w", err))
	}
	k := &KEDA{
		Conditions: new(Conditions),
		Bumps:      programs.Bumps(),
		Manifest:   programs.Manifest(),
		programs:   programs,
		components: artifact.Components(release),
		client:     client,
		canary:     newCanary(),
	}
	logs := map[artifact.Component]cluster.Tail{}
	for _, component := range k.components {
		logs[component] = programs.Log(component)
	}
	k.Logs = kedalog.NewReader(logs, c.Audit(), func(log, line string) {
		k.Health.noteBadSetting(log, line)
		save(log, line)
	})
	k.Health = &Health{cluster: c, programs: programs, logs: k.Logs}
	k.operator = newBarrier(k.operatorRound)
	k.webhooks = newBarrier(k.webhookRound)
	k.events = newBarrier(k.eventRound)
	k.startWorkers()
	return k, nil
}

// startWorkers starts all that runs in the background until Close.
func (k *KEDA) startWorkers() {
	ctx, stop := context.WithCancel(context.Background())
	k.stop = stop
	for _, work := range []func(context.Context){k.Logs.Follow, k.Health.follow, k.operator.serve, k.webhooks.serve, k.events.serve} {
		k.workers.Go(func() { work(ctx) })
	}
	for _, kind := range []string{"ScaledObject", "ScaledJob"} {
		k.workers.Go(func() { k.Conditions.follow(ctx, k.client, kind) })
	}
}

// Close saves the rest of the logs. It leaves KEDA running.
func (k *KEDA) Close(ctx context.Context) {
	k.stop()
	k.workers.Wait()
	_ = k.Logs.Read(ctx)
}

// Restart replaces a component.
func (k *KEDA) Restart(ctx context.Context, component artifact.Component) error {
	if err := k.programs.Restart(ctx, component); err != nil {
		return err
	}
	err := k.Logs.Read(ctx)
	k.Logs.NoteRestart(component)
	return err
}

// Recover gets KEDA working again, once the objects that may have crashed it are gone.
func (k *KEDA) Recover(ctx context.Context, crash Crash) error {
	// The webhooks recover from a panic by themselves, and keep nothing of the request.
	if crash.InRequest() && !slices.ContainsFunc(k.components, func(c artifact.Component) bool { return k.Health.hasEnded(ctx, c) }) {
		k.Health.forgetCrashes(ctx)
		return k.Health.Check(ctx)
	}
	var err error
	// A reconcile that was under way when its object went can crash KEDA once more.
	for range recoveryTries {
		err = k.restartAndCheck(ctx, crash)
		if !errors.As(err, new(Crash)) {
			break
		}
	}
	return err
}

// restartAndCheck restarts what has ended. Unless the crash was the webhooks', it also restarts what
// survived it, and the operator: a read of an object that is gone may still be under way there.
func (k *KEDA) restartAndCheck(ctx context.Context, crash Crash) error {
	for _, component := range k.components {
		mayBeReading := !crash.InRequest() && (component == artifact.Operator || string(component) == crash.Component)
		if k.Health.hasEnded(ctx, component) || mayBeReading {
			if err := k.Restart(ctx, component); err != nil {
				return err
			}
		}
	}
	k.Health.forgetCrashes(ctx)
	// The operator finishes what it had begun, so that no later object gets the blame.
	catchUp := readinessStep{"waiting for the operator to catch up", func(ctx context.Context) error { return k.AwaitOperator(ctx, true) }}
	if err := k.passSteps(ctx, append(k.readinessSteps(), catchUp), k.Health.knownFailure); err != nil {
		return err
	}
	return k.Health.Check(ctx)
}
