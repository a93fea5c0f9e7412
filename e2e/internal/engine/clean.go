package engine

import (
	"context"
	"errors"
	"io"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kind"
	"github.com/keda-compat/keda-compat/e2e/internal/sandbox"
)

// Clean removes the clusters that kept or killed runs left and, unless keepCache, empties the cache.
func Clean(ctx context.Context, keepCache bool, progress io.Writer) error {
	e := &Engine{Options: Options{Progress: progress}}
	sandboxes, sandboxErr := sandbox.Sweep(ctx)
	nodes, kindErr := kind.Sweep(ctx)
	for _, name := range append(sandboxes, nodes...) {
		e.say("removed the cluster %s", name)
	}
	cache, err := artifact.OpenCache(e.say)
	if err == nil && !keepCache {
		if err = cache.Clean(); err == nil {
			e.say("emptied the cache %s", cache.Dir())
		}
	}
	return errors.Join(sandboxErr, kindErr, err)
}
