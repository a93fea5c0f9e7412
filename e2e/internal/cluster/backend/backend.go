// Package backend chooses a backend and a source. No other package above the cluster interface
// knows which backends there are.
package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kind"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process/workloadproxy"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/matrix"
)

// These are the values of --backend and --source.
const (
	auto        = "auto"
	kindName    = "kind"
	processName = "process"
	release     = "release"
	packages    = "packages"
)

// asked is the reason that is given for a choice that the user made.
const asked = "as asked"

// Request is what the user asked for, and what the work needs.
type Request struct {
	// Backend and Source are the flags' values. Empty means auto.
	Backend, Source string
	// Checkout is set if a KEDA is built from one, and Upgrade if a cluster's programs are swapped.
	Checkout, Upgrade bool
	// Explore is set for `explore`, which cannot work without stand-ins.
	Explore bool
	// Keep is set if the cluster must outlive the run.
	Keep bool
	// Network is other than IsolatedIfPossible for a user's own manifests.
	Network cluster.Network
	Matrix  *matrix.Matrix
}

// Validate returns an error for a request that no machine could meet.
func (r Request) Validate() error {
	switch {
	case !slices.Contains([]string{"", auto, kindName, processName}, r.Backend):
		return fmt.Errorf("unknown backend %q; choose auto, kind or process", r.Backend)
	case !slices.Contains([]string{"", auto, release, packages}, r.Source):
		return fmt.Errorf("unknown source %q; choose auto, release or packages", r.Source)
	case r.Upgrade && r.Backend == kindName:
		return errors.New("an upgrade is rehearsed on the process backend only; leave --backend out")
	case r.Explore && r.Backend == kindName:
		return errors.New("explore needs the stand-ins, which only the process backend has; leave --backend out")
	}
	return nil
}

// Choice is a backend with its source. The names are for cells, and decide nothing.
type Choice struct {
	cluster.Backend
	Name, Source string

	request Request
	machine machine
}

// Choose resolves "auto" in a valid request, and says what it chose.
func Choose(ctx context.Context, request Request, say func(format string, args ...any)) (Choice, error) {
	here := thisMachine(ctx)
	chosen, err := here.chooseBackend(request)
	if err != nil {
		return Choice{}, cmp.Or(ctx.Err(), err)
	}
	sourceName, sourceReason, err := here.chooseSource(request.Source, chosen.name)
	if err != nil {
		return Choice{}, err
	}
	say("backend: %s, %s (change it with --backend or BACKEND=)", chosen.name, chosen.reason)
	say("source: %s, %s (change it with --source or SOURCE=)", sourceName, sourceReason)

	cache, err := artifact.OpenCache(say)
	if err != nil {
		return Choice{}, err
	}
	source, err := openSource(sourceName, cache, request.Matrix)
	if err != nil {
		return Choice{}, err
	}
	choice := Choice{Name: chosen.name, Source: sourceName, request: request, machine: here}
	onHost := process.Backend{Source: source, Say: say}
	switch {
	case chosen.name == kindName:
		choice.Backend = kind.New(chosen.engine, source, say)
	case chosen.engine.Name != "":
		choice.Backend, err = onHost.InContainers(ctx, chosen.engine, cache)
	default:
		choice.Backend = onHost
	}
	return choice, err
}

func openSource(name string, cache *artifact.Cache, m *matrix.Matrix) (artifact.Source, error) {
	if name == packages {
		return artifact.Packages{Cache: cache, Etcd: m.Etcd.Packages}, nil
	}
	return artifact.NewRelease(cache, m.Etcd.Release)
}

// Fetch adds to an error the other backend or source, but only where this machine can use it.
func (c Choice) Fetch(ctx context.Context, pair matrix.Pair) error {
	err := c.Backend.Fetch(ctx, pair)
	_, noNode := errors.AsType[artifact.NoNodeError](err)
	_, noDownload := errors.AsType[artifact.DownloadError](err)
	if !noNode && !noDownload {
		return err
	}
	_, noProcess := c.machine.placeProcesses(c.request)
	hasPackages := c.machine.isLinux && c.machine.has("micromamba") && c.machine.has("go")
	switch {
	case noProcess != nil, c.Source == packages && !hasPackages:
		return err
	case noNode:
		return fmt.Errorf("%w, or try --backend process", err)
	case hasPackages && c.Name == kindName:
		return fmt.Errorf("%w, or try --backend process --source packages", err)
	case hasPackages:
		return fmt.Errorf("%w, or try --source packages", err)
	}
	return err
}

// KEDA is a release at the patch that the source runs.
func (c Choice) KEDA(release matrix.KEDA) matrix.KEDA {
	if c.Source == packages {
		release.Version = cmp.Or(release.Packages, release.Version)
	}
	release.Packages = ""
	return release
}

// Patch is the version of a pair's Kubernetes that the source runs.
func (c Choice) Patch(pair matrix.Pair) matrix.Version {
	if c.Source == packages {
		return pair.Kubernetes.Packages
	}
	return pair.Kubernetes.Release
}

// StartsQuickly reports whether a cluster takes seconds to start, and not minutes.
func (c Choice) StartsQuickly() bool { return c.Name == processName }

// Substitutes are the modules of other releases, with their versions, that a pair's Kubernetes is compiled with.
func (c Choice) Substitutes(pair matrix.Pair) map[string]string {
	if c.Source != packages || !pair.Kubernetes.Compile {
		return nil
	}
	return artifact.Substitutes(pair.Kubernetes.Packages)
}

// Sweep removes the clusters of every backend that kept or killed runs left, and names them.
// If only is set, it removes just the cluster of that name.
func Sweep(ctx context.Context, only string) ([]string, error) {
	sandboxes, sandboxErr := sandbox.Sweep(ctx, only)
	nodes, kindErr := kind.Sweep(ctx, only)
	return append(sandboxes, nodes...), errors.Join(sandboxErr, kindErr)
}

// RemoveImages removes the container images that the process backend has made, and names them.
func RemoveImages(ctx context.Context) ([]string, error) {
	engine, absent := container.Find(ctx)
	if absent != nil {
		return nil, nil
	}
	return sandbox.RemoveImages(ctx, engine)
}

// Supervise does not return in a copy of the program that a backend started to supervise a cluster,
// or to be its stand-ins.
func Supervise() {
	sandbox.Supervise()
	network.Main()
	workloadproxy.Main()
}
