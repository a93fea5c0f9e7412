package process

import (
	"context"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

// tail follows a file that need not exist yet.
func (c *controlPlane) tail(path string) cluster.Tail {
	return cluster.NewTail(func(_ context.Context, offset int) ([]byte, error) { return c.box.ReadFrom(path, int64(offset)) })
}

func (c *controlPlane) lastLines(program string) string {
	// The lines only add to another error, which a log that cannot be read must not hide.
	data, _ := c.box.ReadFrom(c.box.LogPath(program), 0)
	return container.LastLines(string(data))
}
