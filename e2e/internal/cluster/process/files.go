package process

import (
	"context"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// fileServer implements cluster.FileServer with a directory that the supervisor serves.
type fileServer struct {
	dir, url string
}

func (c *controlPlane) serveFiles() error {
	port, err := c.box.ServeFiles(c.path("files"))
	c.files = fileServer{dir: c.path("files"), url: "http://" + loopback(port)}
	return err
}

func (f fileServer) URL() string { return f.url }

func (f fileServer) Put(_ context.Context, path string, body []byte) error {
	path = filepath.Join(f.dir, path)
	if body == nil {
		return os.RemoveAll(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, body, 0o600, renameio.WithTempDir(f.dir))
}
