// Package backend chooses a backend and a source. No other package above the cluster interface
// knows which backends there are.
package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kind"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process"
	"github.com/keda-compat/keda-compat/e2e/internal/sandbox"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/matrix"
)

// The values of --backend and --source.
const (
	auto        = "auto"
	kindName    = "kind"
	processName = "process"
	release     = "release"
	packages    = "packages"

	asked = "as asked"
)

// Request is what the user asked for, and what the work needs.
type Request struct {
	// Backend and Source are the flags' values. Empty means auto.
	Backend, Source string
	// Checkout is set if a KEDA is built from one, and Upgrade if a cluster's programs are swapped.
	Checkout, Upgrade bool
	Matrix            *matrix.Matrix
	// Settings add to the operator's environment and flags. A pair tells whether there are webhooks.
	Settings matrix.Settings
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
	}
	return nil
}

// Choice is a backend with its source. The names are for cells, and decide nothing.
type Choice struct {
	cluster.Backend
	Name, Source string
}

// Choose resolves "auto" in a valid request, and says what it chose.
func Choose(ctx context.Context, request Request, say func(format string, args ...any)) (Choice, error) {
	name, backendReason, err := chooseBackend(ctx, request)
	if err != nil {
		return Choice{}, err
	}
	sourceName, sourceReason := chooseSource(cmp.Or(request.Source, auto), name)
	say("backend: %s, %s (change it with --backend or BACKEND=)", name, backendReason)
	say("source: %s, %s (change it with --source or SOURCE=)", sourceName, sourceReason)

	source, err := openSource(sourceName, request.Matrix, say)
	if name == kindName {
		return Choice{kind.New(source, request.Settings, say), name, sourceName}, err
	}
	return Choice{process.Backend{Source: source, Settings: request.Settings, Say: say}, name, sourceName}, err
}

func chooseBackend(ctx context.Context, request Request) (name, reason string, err error) {
	switch {
	case request.Backend == kindName:
		return kindName, asked, kind.Available(ctx)
	case request.Backend == processName:
		return processName, asked, process.Available()
	case request.Upgrade:
		return processName, "because only it can swap its programs", process.Available()
	case request.Checkout && process.Available() == nil:
		return processName, "because KEDA is built from a checkout", nil
	case kind.Available(ctx) == nil:
		return kindName, "because a container engine answers", nil
	}
	return processName, "because no container engine answers", process.Available()
}

func chooseSource(requested, backend string) (name, reason string) {
	if requested != auto {
		return requested, asked
	}
	if backend == kindName {
		return release, "the default for kind"
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		return release, "because micromamba is not on the PATH"
	}
	return packages, "because micromamba is on the PATH"
}

func openSource(name string, m *matrix.Matrix, say func(format string, args ...any)) (artifact.Source, error) {
	cache, err := artifact.OpenCache(say)
	if err != nil {
		return nil, err
	}
	if name == packages {
		return artifact.Packages{Cache: cache, Etcd: m.Etcd.Packages}, nil
	}
	return artifact.NewRelease(cache, m.Etcd.Release)
}

// Patch is the version of a pair's Kubernetes that the source runs.
func (c Choice) Patch(pair matrix.Pair) matrix.Version {
	if c.Source == packages {
		return pair.Kubernetes.Packages
	}
	return pair.Kubernetes.Release
}

// Sweep removes the clusters of every backend that kept or killed runs left, and names them.
func Sweep(ctx context.Context) ([]string, error) {
	sandboxes, sandboxErr := sandbox.Sweep(ctx)
	nodes, kindErr := kind.Sweep(ctx)
	return append(sandboxes, nodes...), errors.Join(sandboxErr, kindErr)
}

// Supervise does not return in a copy of the program that a backend started to supervise a cluster,
// or to be its stand-ins.
func Supervise() {
	sandbox.Supervise()
	network.Main()
}
