package kind

import (
	"context"
	"strings"
	"time"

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
	const attempts = 3
	for attempt := 1; ; attempt++ {
		_, err := e.Run(ctx, nil, "pull", image)
		if err == nil || attempt == attempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(attempt) * time.Second):
		}
	}
}
