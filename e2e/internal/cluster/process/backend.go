// Package process is the backend that runs a control plane and KEDA as child processes.
package process

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/pbnjay/memory"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/matrix"
)

// Backend starts clusters from the programs of Source.
type Backend struct {
	Source artifact.Source
	// Say takes a notice for the user.
	Say func(format string, args ...any)

	// engine and image are set if each cluster runs in a container.
	engine container.Engine
	image  *sandbox.Image
}

// InContainers returns the backend with each cluster in a container of its own.
func (b Backend) InContainers(ctx context.Context, engine container.Engine, cache *artifact.Cache) (Backend, error) {
	tool, err := artifact.LinuxTool(ctx, cache)
	if err != nil {
		return b, err
	}
	image, err := sandbox.NewImage(ctx, engine, tool)
	b.engine = engine
	b.image = &image
	return b, err
}

// NoNamespaces returns sandbox.ErrNoIsolation if clusters on this host would have to share its network.
func NoNamespaces() error {
	box, err := sandbox.Open(true)
	if err == nil {
		err = box.Close()
	}
	if errors.Is(err, sandbox.ErrNoIsolation) {
		return err
	}
	// Any other fault shows when a cluster starts.
	return nil
}

// Supports implements cluster.Backend.
func (b Backend) Supports(network cluster.Network) error {
	if network == cluster.Isolated && b.image == nil {
		box, err := b.open(context.Background(), network)
		if err != nil {
			return err
		}
		if err := box.Close(); err != nil {
			return err
		}
	}
	return nil
}

// Capacity implements cluster.Backend.
func (b Backend) Capacity(network cluster.Network) int {
	if b.image != nil {
		return capacityOf(b.engine.CPUs, b.engine.MemoryGiB)
	}
	// On the host's network, some releases listen on ports that no flag can move.
	if network == cluster.Open {
		return 1
	}
	if err := NoNamespaces(); err != nil {
		b.Say("notice: %v, so the programs use free ports of the host, and KEDA listens on all of its addresses", err)
		return 1
	}
	return capacityOf(runtime.GOMAXPROCS(0), int(memory.TotalMemory()>>30))
}

// capacityOf allows one pair more than there are cores, because a pair waits for part of its time.
func capacityOf(cpus, memoryGiB int) int { return min(cpus+1, memoryGiB/2) }

// Fetch implements cluster.Backend.
func (b Backend) Fetch(ctx context.Context, pair matrix.Pair) error {
	if _, err := b.Source.ControlPlane(ctx, pair.Kubernetes); err != nil {
		return err
	}
	if _, err := b.Source.KEDAPrograms(ctx, pair.KEDA); err != nil {
		return err
	}
	_, err := b.Source.TimeZones(ctx, pair.KEDA)
	return err
}

// Start implements cluster.Backend.
func (b Backend) Start(ctx context.Context, pair matrix.Pair, options cluster.Options) (cluster.Cluster, error) {
	box, err := b.open(ctx, options.Network)
	if err != nil {
		return nil, err
	}
	c := &controlPlane{source: b.Source, options: options, box: box}
	c.standIns = &standIns{plane: c}
	if err := c.boot(ctx, pair); err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return c, nil
}

// open returns a sandbox that gives KEDA the network that is asked for.
func (b Backend) open(ctx context.Context, network cluster.Network) (*sandbox.Sandbox, error) {
	if b.image != nil {
		return sandbox.OpenContainer(ctx, *b.image, network != cluster.Open)
	}
	if err := sandbox.CheckRoom(startMiB); err != nil {
		return nil, err
	}
	box, err := sandbox.Open(network != cluster.Open)
	if errors.Is(err, sandbox.ErrNoIsolation) && network == cluster.IsolatedIfPossible {
		box, err = sandbox.Open(false)
	}
	if err != nil {
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	return box, nil
}
