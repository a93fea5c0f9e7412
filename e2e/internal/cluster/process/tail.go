package process

import (
	"context"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
)

// fileTail implements cluster.Tail for a file that need not exist yet.
type fileTail struct {
	box    *sandbox.Sandbox
	path   string
	offset int64
}

func (t *fileTail) Next(context.Context) ([]byte, error) {
	data, err := t.box.ReadFrom(t.path, t.offset)
	t.offset += int64(len(data))
	return data, err
}

func (c *controlPlane) lastLines(program string) string {
	// The lines only add to another error, which a log that cannot be read must not hide.
	data, _ := c.box.ReadFrom(c.box.LogPath(program), 0)
	return container.LastLines(string(data))
}
