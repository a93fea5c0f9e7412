package kind

import (
	"cmp"
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

// engine adds what only kind needs of a container engine.
type engine struct{ container.Engine }

func (e engine) provider() *kindcluster.Provider {
	if e.Name == container.Podman {
		return kindcluster.NewProvider(kindcluster.ProviderWithPodman())
	}
	return kindcluster.NewProvider(kindcluster.ProviderWithDocker())
}

// pull gets an image ahead of kind, whose own pull cannot be interrupted.
func (e engine) pull(ctx context.Context, image string, say func(format string, args ...any)) error {
	if _, err := e.Run(ctx, nil, "image", "inspect", image); err == nil {
		return nil
	}
	if e.Name == container.Podman && strings.HasPrefix(image, "kindest/") {
		image = "docker.io/" + image // Podman assumes no registry.
	}
	say("pulling %s; this happens once", image)
	var lastErr error
	threeTries := wait.Backoff{Steps: 3, Duration: time.Second, Factor: 2}
	err := wait.ExponentialBackoffWithContext(ctx, threeTries, func(ctx context.Context) (bool, error) {
		_, lastErr = e.Run(ctx, nil, "pull", image)
		return lastErr == nil, nil
	})
	if err == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), lastErr)
}
