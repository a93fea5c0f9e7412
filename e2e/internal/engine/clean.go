package engine

import (
	"context"
	"errors"
	"io"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
)

// Clean removes the clusters that kept or killed runs left and, unless keepCache, empties the cache.
func Clean(ctx context.Context, keepCache bool, progress io.Writer) error {
	e := &Engine{Options: Options{Progress: progress}}
	removed, sweepErr := backend.Sweep(ctx, "")
	for _, name := range removed {
		e.say("removed the cluster %s", name)
	}
	if keepCache {
		return sweepErr
	}
	images, imagesErr := backend.RemoveImages(ctx)
	for _, name := range images {
		e.say("removed the image %s", name)
	}
	return errors.Join(sweepErr, imagesErr, e.emptyCache())
}

func (e *Engine) emptyCache() error {
	cache, err := artifact.OpenCache(e.say)
	if err != nil {
		return err
	}
	if err := cache.Clean(); err != nil {
		return err
	}
	e.say("emptied the cache %s", cache.Dir())
	return nil
}

// CleanCluster removes one cluster that a kept or killed run left, and nothing else.
func CleanCluster(ctx context.Context, name string, progress io.Writer) error {
	// To the backends no name means every cluster, and an unset variable in a script must not.
	if name == "" {
		return badInput("the cluster's name is empty; give the one that --keep printed")
	}
	removed, err := backend.Sweep(ctx, name)
	if err != nil {
		return err
	}
	if len(removed) == 0 {
		return badInput("no kept cluster is named %q; give the name that --keep printed, or remove all with `keda-compat clean --keep-cache`", name)
	}
	e := &Engine{Options: Options{Progress: progress}}
	e.say("removed the cluster %s", name)
	return nil
}
