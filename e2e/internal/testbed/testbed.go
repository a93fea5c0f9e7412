// Package testbed owns a running pair. It opens one, plays scenarios on it and returns their traces,
// swaps its versions, and closes it. Whichever object crashes KEDA, the others get their own traces.
package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const closeTimeout = 3 * time.Second

// Backend makes clusters, and knows which patch of Kubernetes they run.
type Backend interface {
	cluster.Backend
	Patch(pair matrix.Pair) matrix.Version
}

// Config is what all testbeds of a run share.
type Config struct {
	Backend Backend
	Network cluster.Network
	// Out is the directory that logs and traces are saved below. Without it none are.
	Out string
	// Hide takes the secrets out of a text that is about to be saved.
	Hide func(string) string
	// Keep leaves the cluster up, with its objects. Serial plays one scenario at a time.
	Keep, Serial bool
	// StandIns plays the servers that triggers name, where the cluster can. Loads are then tried on each object.
	StandIns bool
	Loads    []standin.Load
	Say      func(format string, args ...any)
	// Quiet leaves out how far a round has come.
	Quiet bool
	// StepTimeout, if set, gives up on a step sooner.
	StepTimeout time.Duration
	// SkipsRareCrashes spares the minutes that the search for a late or joint crash can take.
	SkipsRareCrashes bool
}

// LogName is the usual name of a pair's log directory.
func (c Config) LogName(pair matrix.Pair) string {
	return string(c.Backend.Patch(pair) + "-" + pair.KEDA.Version)
}

// Scenario is one to play.
type Scenario struct {
	*scenarios.Scenario
	// Namespace is what its trace calls the namespace that is made for it.
	Namespace string
	// Missing is what a checked object needs and its input lacks.
	Missing []trace.Credential
	// MadeUp is played instead where there are stand-ins. Then written holds the scenario without it.
	MadeUp  *standin.MadeUp
	written *scenarios.Scenario
	// triggers are set for a variation: those of its object, less the stand-ins of the replaced.
	triggers []trace.Trigger
}

// Setup is what a testbed's cells have in common.
type Setup struct {
	// Logs is the directory of its logs and traces, relative to Config.Out.
	Logs              string
	Components, Bumps map[string]string
	// Manifest is the path of KEDA's manifest, if it was installed.
	Manifest string
}

// Testbed is a cluster with one KEDA.
type Testbed struct {
	Setup
	config Config

	cluster cluster.Cluster
	client  *kube.Client
	keda    *install.KEDA
	steps   *steps.Cluster
	logs    *logDir
	// unusable says why nothing can be played, if so.
	unusable error

	progress progress
	queue    queue
	quickHPA bool
	// namespaces counts those that were made, and staying those whose objects are left in place.
	namespaces, staying int
}

// Open starts a fetched pair for some of the scenarios, and passes the gate. If that fails, every
// trace of the testbed says why. Close it in any case.
func Open(ctx context.Context, config Config, pair matrix.Pair, logName string, list []Scenario) *Testbed {
	t := &Testbed{config: config, queue: newQueue()}
	for _, scenario := range list {
		t.quickHPA = t.quickHPA || steps.WaitsForScaling(scenario.Scenario)
	}
	t.cluster, t.unusable = config.Backend.Start(ctx, pair, cluster.Options{Network: config.Network, QuickHPA: t.quickHPA})
	if t.unusable != nil {
		t.cluster = nil
		return t
	}
	t.unusable = t.installKEDA(ctx, pair, logName)
	return t
}

// Err says why the testbed cannot play, if so.
func (t *Testbed) Err() error { return t.unusable }

// swap moves the cluster to another pair, with the objects of some namespaces in place.
func (t *Testbed) swap(ctx context.Context, pair matrix.Pair, logName string, stored []*steps.Namespace) {
	t.closeKEDA(ctx)
	t.Setup = Setup{}
	t.unusable = t.cluster.Upgrade(ctx, pair)
	for _, namespace := range stored {
		if t.unusable == nil {
			t.unusable = namespace.ForgetPolls(ctx, t.client)
		}
	}
	if t.unusable == nil {
		t.unusable = t.installKEDA(ctx, pair, logName)
	}
}

func (t *Testbed) installKEDA(ctx context.Context, pair matrix.Pair, logName string) (err error) {
	t.Setup = Setup{Logs: "logs/" + logName, Components: maps.Clone(t.cluster.Versions())}
	for _, component := range artifact.Components(pair.KEDA) {
		t.Components["keda-"+string(component)] = string(pair.KEDA.Version)
	}
	t.logs = &logDir{hide: t.config.Hide}
	if t.config.Out != "" {
		t.logs = openLogDir(filepath.Join(t.config.Out, t.Logs), t.config.Hide)
	}
	t.client, err = kube.NewClient(t.cluster.Config())
	if err != nil {
		return err
	}
	reported, err := t.client.ServerVersion(ctx)
	if err != nil {
		return errors.Join(t.cluster.Fault(ctx), err)
	}
	// A cell under the wrong version would be judged, and published, as that version's.
	if wanted := t.config.Backend.Patch(pair); matrix.Version(reported) != wanted {
		return fmt.Errorf("the API server reports version %s, not %s; empty the cache with `keda-compat clean`, and check your mirror", reported, wanted)
	}
	t.keda, err = install.Start(ctx, t.cluster, t.client, pair.KEDA, t.logs.save)
	if err != nil {
		return err
	}
	t.Bumps, t.Manifest = t.keda.Bumps, t.keda.Manifest
	t.steps = steps.NewCluster(ctx, t.client, t.keda, t.cluster)
	t.steps.StepTimeout = t.config.StepTimeout
	t.progress = progress{pair: pair.String(), say: t.config.Say, quiet: t.config.Quiet, last: time.Now()}
	return t.keda.CheckReadiness(ctx)
}

// obstacle is the event that stands for a scenario on a testbed that cannot play.
func obstacle(unusable error) trace.Event {
	if incompatible, ok := errors.AsType[install.Incompatible](unusable); ok {
		return trace.Event{Incompatible: &incompatible.Quote}
	}
	// An exit without a panic may be the suite's doing, as with a flag that this KEDA lacks.
	if crash, ok := errors.AsType[install.Crash](unusable); ok && crash.Panicked {
		crash.AtStart = true
		return trace.Event{Crash: &crash.Crash}
	}
	return trace.Event{Fault: unusable.Error()}
}

// closeKEDA saves the rest of the logs, even after an interrupt.
func (t *Testbed) closeKEDA(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if t.keda != nil {
		t.keda.Close(ctx)
	}
	if t.logs != nil {
		t.logs.collect(ctx, t.cluster)
		if err := t.logs.close(); err != nil {
			t.config.Say("notice: some logs were not saved: %v", err)
		}
	}
	t.keda, t.logs = nil, nil
}

// Close stops the cluster, or leaves it up for Config.Keep.
func (t *Testbed) Close(ctx context.Context) {
	if t.cluster == nil {
		return
	}
	t.closeKEDA(ctx)
	if t.config.Keep && ctx.Err() == nil {
		kubeconfig, err := t.cluster.Keep()
		if err == nil {
			t.config.Say("the cluster stays up until `keda-compat clean --keep-cache`; to use it:\n  export KUBECONFIG=%s", kubeconfig)
			if standIns, unavailable := t.standIns(); unavailable == nil {
				t.config.Say("to set the stand-ins' load, write a number or down into %s; the live logs are beside it", standIns.LoadFile())
			}
			return
		}
		t.config.Say("notice: the cluster could not be kept: %v", err)
	}
	if err := t.cluster.Stop(); err != nil {
		t.config.Say("notice: the cluster was not fully removed; run `keda-compat clean --keep-cache`: %v", err)
	}
}
