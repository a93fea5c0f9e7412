package process

import (
	"context"
	"path/filepath"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
)

// fileServer implements cluster.FileServer with a directory that the supervisor serves.
type fileServer struct {
	box      *sandbox.Sandbox
	dir, url string
}

func (c *controlPlane) serveFiles() error {
	port, err := c.box.ServeFiles(c.path("files"))
	c.files = fileServer{box: c.box, dir: c.path("files"), url: "http://" + loopback(port)}
	return err
}

func (f fileServer) URL() string { return f.url }

func (f fileServer) Put(_ context.Context, path string, body []byte) error {
	path = filepath.Join(f.dir, path)
	if body == nil {
		return f.box.Remove(path)
	}
	return f.box.WriteFile(path, body)
}
