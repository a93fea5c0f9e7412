// Package kind is the reference backend: a one-node kind cluster, with KEDA as pods.
// It reaches the node only through the engine's client and the API server's published port.
package kind

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/matrix"
)

// runsRootless are the versions whose kubelet can run in a user namespace.
const runsRootless matrix.Range = ">=1.22"

type backend struct {
	engine engine
	source artifact.Source
	say    func(format string, args ...any)
}

// New returns the backend.
// It reports long work to say, a line at a time.
func New(found container.Engine, source artifact.Source, say func(format string, args ...any)) cluster.Backend {
	return backend{engine: engine{found}, source: source, say: say}
}

// Supports never refuses, because only a running node shows whether its firewall can be set up.
func (backend) Supports(cluster.Network) error { return nil }

func (b backend) Capacity(cluster.Network) int {
	return min(b.engine.CPUs/4, b.engine.MemoryGiB/4, inotifyCapacity(os.DirFS(inotifyLimits)))
}

// pairImages is all that a pair's cluster is made from.
type pairImages struct {
	node artifact.NodeImage
	keda artifact.KEDAImages
}

func (b backend) Fetch(ctx context.Context, pair matrix.Pair) error {
	_, err := b.fetch(ctx, pair)
	return err
}

func (b backend) fetch(ctx context.Context, pair matrix.Pair) (images pairImages, err error) {
	if b.engine.Rootless && !runsRootless.Contains(pair.Kubernetes.Minor) {
		return images, artifact.NoNodeError{Reason: fmt.Sprintf("kind cannot run Kubernetes %s on a rootless %s; use an engine that runs as root", pair.Kubernetes.Minor, b.engine.Name)}
	}
	if images.node, err = b.source.NodeImage(ctx, pair.Kubernetes); err != nil {
		return images, err
	}
	if images.keda, err = b.source.KEDAImages(ctx, pair.KEDA); err != nil {
		return images, err
	}
	return images, b.engine.pull(ctx, images.node.Reference, b.say)
}

func (b backend) Start(ctx context.Context, pair matrix.Pair, options cluster.Options) (cluster.Cluster, error) {
	images, err := b.fetch(ctx, pair)
	if err != nil {
		return nil, err
	}
	claim, err := newClaim()
	if err != nil {
		return nil, err
	}
	c := &kindCluster{node: node{engine: b.engine, claim: claim}, keda: pair.KEDA, settings: withoutRateLimit(options.Settings, pair.KEDA), images: images.keda}
	if err = c.node.create(ctx, images.node.Reference, options); err == nil {
		err = c.prepare(ctx, options, b.say)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("creating a kind cluster: %w", err), c.Stop())
	}
	return c, nil
}
