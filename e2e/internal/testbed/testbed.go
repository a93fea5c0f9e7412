// Package testbed owns a running pair. It opens one, plays scenarios on it and returns their traces,
// swaps its versions, and closes it. Whichever object crashes KEDA, the others get their own traces.
//
// It plays what it is given. Package followup chooses which runs an object needs.
package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const closeTimeout = 3 * time.Second

// Backend makes clusters, and knows which patch of Kubernetes they run, and what that is compiled with.
type Backend interface {
	cluster.Backend
	Patch(pair matrix.Pair) matrix.Version
	Substitutes(pair matrix.Pair) map[string]string
}

// Config is what all testbeds of a run share.
type Config struct {
	Backend Backend
	Network cluster.Network
	// Settings make KEDA like the user's own. LogSuffix tells the logs from those of other settings.
	Settings  matrix.Settings
	LogSuffix string
	// Out is the directory that logs and traces are saved below. If it is empty, none are saved.
	Out string
	// Hide takes the secrets out of a text that is about to be saved or printed.
	Hide func(string) string
	// Keep leaves the cluster up, with its objects.
	Keep bool
	// Serial plays one scenario at a time.
	Serial bool
	// StandIns plays the servers that triggers name, where the cluster can.
	StandIns bool
	// Loads are the load steps of the mode UnderLoad.
	Loads []standin.Load
	// Say prints a line for the user.
	Say func(format string, args ...any)
	// Quiet leaves out the lines that tell how many scenarios have been played.
	Quiet bool
	// StepTimeout, if set, gives up on a step sooner.
	StepTimeout time.Duration
	// SkipsRareCrashes saves the minutes that it can take to explain a crash that comes late, or
	// that needs several objects.
	SkipsRareCrashes bool
}

// LogName is the usual name of a pair's log directory.
func (c Config) LogName(pair matrix.Pair) string {
	return string(c.Backend.Patch(pair)+"-"+pair.KEDA.Version) + c.LogSuffix
}

// Scenario is one to play.
type Scenario struct {
	*scenarios.Scenario
	// Namespace is what its trace calls the namespace that is made for it.
	Namespace string
	// Missing is what a checked object needs and its input lacks.
	Missing []trace.Credential
	// Contradictions are where a checked object disagrees with the rest of its input.
	Contradictions []trace.Contradiction
	// RefusesUnknownFields applies KEDA's objects as kubectl, Flux and Helm do.
	RefusesUnknownFields bool
	// Partitions holds those of its Kafka topics.
	Partitions standin.Partitions
	// OwnSteps are what the mode UnderLoad has it take after the steps that all share.
	OwnSteps []OwnStep
	// Timeline is what the mode Timed asks of it.
	Timeline trace.Timeline
}

// OwnStep is a load step for one object.
type OwnStep struct {
	trace.LoadAt
	// Opened is the subject with cron windows open, for a step that is about those.
	Opened *scenarios.Object
	// Limit says why the step cannot be taken, if so.
	Limit string
}

// AppliedSubject returns the ScaledObject or ScaledJob, as the last step that applies it has it.
func (s Scenario) AppliedSubject() *scenarios.Object {
	reference, _ := s.SubjectReference()
	for _, step := range slices.Backward(s.Steps) {
		if step.Apply != nil && step.Apply.Reference == reference {
			return step.Apply
		}
	}
	return new(scenarios.Object)
}

// ReadSubject returns the typed view of AppliedSubject.
func (s Scenario) ReadSubject() keda.Scalable { return keda.ReadScalable(s.AppliedSubject().JSON) }

// Mode says how scenarios are played.
type Mode int

const (
	// AsGiven is a scenario's own run. Its objects stay in a cluster that is kept or upgraded.
	AsGiven Mode = iota
	// Varied is for an edited copy, whose objects never stay.
	Varied
	// WithoutStandIns is like Varied, but no stand-in answers.
	WithoutStandIns
	// UnderLoad is like Varied, but then takes the load steps.
	UnderLoad
	// Timed is like Varied, but then follows a load as it comes and goes.
	Timed
	// Observe looks at the objects that an earlier step of an upgrade has stored.
	Observe
	// Reapply applies those objects again.
	Reapply
)

// isCopy reports whether a mode plays something other than the user's own object.
func (m Mode) isCopy() bool { return m == Varied || m == WithoutStandIns || m.isLoaded() }

func (m Mode) isLoaded() bool { return m == UnderLoad || m == Timed }

// Setup is what a testbed's cells have in common.
type Setup struct {
	// Logs is the directory of its logs and traces, relative to Config.Out.
	Logs string
	// Components holds the version of each program, and Bumps the modules that KEDA's build raised.
	Components, Bumps map[string]string
	// Manifest is the path of KEDA's manifest, if it was installed.
	Manifest string
}

// Testbed is a cluster with one KEDA. It serves one caller at a time.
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

	history  history
	progress progress
	hpaPace  cluster.HPAPace
	// scalingSideBySide is how many scenarios may wait for an HPA at once.
	scalingSideBySide int64
	// namespaces counts those that were made, to give each a name of its own.
	namespaces int
}

// Open starts a fetched pair, and waits until KEDA is ready. If that fails, every trace of the
// testbed says why. Close it in any case. The scenarios that are expected decide only at which pace
// the HPA controller starts.
func Open(ctx context.Context, config Config, pair matrix.Pair, logName string, expected []Scenario) *Testbed {
	t := &Testbed{config: config, hpaPace: paceFor(expected)}
	t.history = history{runner: t, config: config}
	started, err := config.Backend.Start(ctx, pair, cluster.Options{Network: config.Network, HPAPace: t.hpaPace, Settings: config.Settings, Identities: config.StandIns})
	if err != nil {
		t.unusable = err
		return t
	}
	t.cluster = started
	t.unusable = t.installKEDA(ctx, pair, logName)
	t.history.since = time.Now()
	return t
}

func paceFor(list []Scenario) cluster.HPAPace {
	if slices.ContainsFunc(list, Scenario.WaitsForScaling) {
		return cluster.QuickPace
	}
	return cluster.RealPace
}

// WaitsForScaling reports whether the scenario needs the HPA controller to be quick.
func (s Scenario) WaitsForScaling() bool { return steps.WaitsForScaling(s.Scenario) }

// WaitsForItsTurn reports whether the scenario cannot run beside those that wait for scaling.
func (s Scenario) WaitsForItsTurn() bool {
	return s.RunsAlone() || steps.PaceOf(s.Scenario) == steps.Slow
}

// Play plays scenarios, side by side where they may, and returns a trace for each. A trace is nil
// if ctx ended first. Until Conclude, a later Play adds a crash to the trace that turns out to have caused it.
func (t *Testbed) Play(ctx context.Context, mode Mode, list []Scenario) []*trace.Trace {
	return t.history.play(ctx, mode, list)
}

// Conclude saves the final traces of all that was played. No later crash is attributed to them.
func (t *Testbed) Conclude(traces []*trace.Trace) {
	t.history.forget()
	for _, final := range traces {
		if final != nil && t.logs != nil {
			t.logs.saveTrace(final)
		}
	}
}

// Err says why the testbed cannot play, if so.
func (t *Testbed) Err() error { return t.unusable }

// fail ends the use of the testbed, unless err is nil. The first failure is the one that counts.
func (t *Testbed) fail(err error) {
	if t.unusable == nil {
		t.unusable = err
	}
}

func (t *Testbed) installKEDA(ctx context.Context, pair matrix.Pair, logName string) (err error) {
	t.scalingSideBySide = scalingSideBySideOn(pair)
	t.Setup = Setup{Logs: "logs/" + logName, Components: maps.Clone(t.cluster.Versions())}
	maps.Copy(t.Components, t.config.Backend.Substitutes(pair))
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
	t.Bumps = t.keda.Bumps
	t.Manifest = t.keda.Manifest
	t.steps = steps.NewCluster(ctx, t.client, t.keda, t.cluster)
	t.steps.StepTimeout = t.config.StepTimeout
	t.progress = progress{pair: pair.String(), say: t.config.Say, quiet: t.config.Quiet, last: time.Now()}
	return t.keda.CheckReadiness(ctx)
}

// unplayedTrace is the trace of a scenario on a testbed that cannot play.
func unplayedTrace(scenario Scenario, unusable error) *trace.Trace {
	if incompatible, ok := errors.AsType[install.Incompatible](unusable); ok {
		return traceOf(scenario, trace.Event{Incompatible: &incompatible.Quote})
	}
	// An exit without a panic may be the suite's doing, as with a flag that this KEDA lacks.
	if crash, ok := errors.AsType[install.Crash](unusable); ok && crash.Panicked {
		crash.AtStart = true
		return traceOf(scenario, trace.Event{Crash: &crash.Crash})
	}
	return traceOf(scenario, trace.Event{Fault: unusable.Error()})
}

// traceOf is the trace of a scenario of which only one thing is known.
func traceOf(scenario Scenario, event trace.Event) *trace.Trace {
	only := trace.New(scenario.Name, scenario.Missing)
	only.Add(event)
	return only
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
	t.keda = nil
	t.logs = nil
}

// Close stops the cluster, or leaves it up for Config.Keep.
func (t *Testbed) Close(ctx context.Context) {
	if t.cluster == nil {
		return
	}
	t.closeKEDA(ctx)
	if t.config.Keep && ctx.Err() == nil {
		err := t.keep(ctx)
		if err == nil {
			return
		}
		t.config.Say("notice: the cluster could not be kept: %v", err)
	}
	if err := t.cluster.Stop(); err != nil {
		t.config.Say("notice: the cluster was not fully removed; run `keda-compat clean --keep-cache`: %v", err)
	}
}

// keep leaves the cluster up, and tells the user how to use and stop it.
func (t *Testbed) keep(ctx context.Context) error {
	if err := t.paceHPA(ctx, cluster.RealPace); err != nil {
		return err
	}
	name, kubeconfig, err := t.cluster.Keep()
	if err != nil {
		return err
	}
	t.config.Say("the cluster stays up until `keda-compat clean %s`; to use it:\n  export KUBECONFIG=%s", name, kubeconfig)
	if standIns, unavailable := t.standIns(); unavailable == nil {
		t.config.Say("to set the stand-ins' load, write a number or down into %s; the live logs are beside it", standIns.LoadFile())
	}
	return nil
}
