package process

import (
	"context"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
)

const quotedLines = 8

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
	data, _ := c.box.ReadFrom(c.box.LogPath(program), 0)
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-quotedLines):], "\n")
}
