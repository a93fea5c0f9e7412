// Package process is the backend that runs a control plane and KEDA as child processes.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/pbnjay/memory"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/sandbox"
	"github.com/keda-compat/keda-compat/matrix"
)

// Backend starts clusters from the programs of Source.
type Backend struct {
	Source artifact.Source
	// Settings add to the operator's environment and flags.
	Settings matrix.Settings
	// Say takes a notice for the user.
	Say func(format string, args ...any)
}

// Available returns an error if this machine cannot run the backend.
func Available() error {
	if runtime.GOOS != "linux" {
		return errors.New("the process backend needs Linux; start Docker or Podman and use --backend kind")
	}
	return nil
}

// Supports implements cluster.Backend.
func (Backend) Supports(network cluster.Network) error {
	if network == cluster.Isolated {
		err := canIsolate()
		if errors.Is(err, sandbox.ErrNoIsolation) {
			return fmt.Errorf("KEDA cannot be kept from the servers that the manifests name: %w. Use --backend kind, or --allow-network to let it reach them", err)
		}
		if err != nil {
			return err
		}
	}
	// The built-in scenarios use only UTC.
	if _, err := os.Stat(timeZones); err != nil && network != cluster.IsolatedIfPossible {
		return fmt.Errorf("cron triggers need time zones; install the tzdata package: %w", err)
	}
	return nil
}

// Capacity implements cluster.Backend.
func (b Backend) Capacity(network cluster.Network) int {
	// On the host's network, some releases listen on ports that no flag can move.
	if network == cluster.Open {
		return 1
	}
	err := canIsolate()
	if errors.Is(err, sandbox.ErrNoIsolation) {
		b.Say("notice: %v, so the programs use free ports of the host, and KEDA listens on all of its addresses", err)
		return 1
	}
	// A pair waits for part of its time, so one more than there are cores keeps them busy.
	return min(runtime.GOMAXPROCS(0)+1, int(memory.TotalMemory()>>30)/2)
}

// canIsolate returns sandbox.ErrNoIsolation if clusters here would have to share the host's network.
func canIsolate() error {
	if err := sandbox.CheckRoom(startMiB); err != nil {
		return err
	}
	box, err := sandbox.Open(true)
	if err != nil {
		return err
	}
	return box.Close()
}

// Fetch implements cluster.Backend.
func (b Backend) Fetch(ctx context.Context, pair matrix.Pair) error {
	if _, err := b.Source.ControlPlane(ctx, pair.Kubernetes); err != nil {
		return err
	}
	_, err := b.Source.KEDAPrograms(ctx, pair.KEDA)
	return err
}

// Start implements cluster.Backend.
func (b Backend) Start(ctx context.Context, pair matrix.Pair, options cluster.Options) (cluster.Cluster, error) {
	if err := sandbox.CheckRoom(startMiB); err != nil {
		return nil, err
	}
	box, err := sandbox.Open(options.Network != cluster.Open)
	if errors.Is(err, sandbox.ErrNoIsolation) && options.Network == cluster.IsolatedIfPossible {
		box, err = sandbox.Open(false)
	}
	if err != nil {
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	c := &controlPlane{source: b.Source, settings: b.Settings, options: options, box: box}
	c.standIns = &standIns{plane: c}
	if err := c.boot(ctx, pair); err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return c, nil
}
