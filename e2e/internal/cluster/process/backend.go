// Package process is the backend that runs a control plane and KEDA as child processes.
package process

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/sandbox"
	"github.com/keda-compat/keda-compat/matrix"
)

// Backend starts clusters from the programs of Source.
type Backend struct {
	Source artifact.Source
}

// Available returns an error if this machine cannot run the backend.
func Available() error {
	if runtime.GOOS != "linux" {
		return errors.New("the process backend needs Linux; start Docker or Podman and use --backend kind")
	}
	return nil
}

// CanIsolate returns an error if clusters here would have to share the host's network.
func CanIsolate() error {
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
	box, err := sandbox.Open(options.Network != cluster.Open)
	if errors.Is(err, sandbox.ErrNoIsolation) && options.Network == cluster.IsolatedIfPossible {
		box, err = sandbox.Open(false)
	}
	if err != nil {
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	c := &controlPlane{source: b.Source, options: options, box: box}
	if err := c.boot(ctx, pair); err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return c, nil
}
