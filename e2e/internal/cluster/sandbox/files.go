package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// File is a request to write one. Position is a request to read one.
type (
	File struct {
		Path    string
		Content []byte
	}
	Position struct {
		Path   string
		Offset int64
	}
)

// WriteFile replaces a file in one step, and makes its directory.
func (s *Sandbox) WriteFile(path string, content []byte) error {
	return onFiles(s, "Write", files.Write, File{path, content}, new(struct{}))
}

// Remove removes a file, if there is one.
func (s *Sandbox) Remove(path string) error {
	return onFiles(s, "Remove", files.Remove, path, new(struct{}))
}

// ReadFrom returns all that has been written to a file past an offset. One that is absent is empty.
func (s *Sandbox) ReadFrom(path string, offset int64) (content []byte, err error) {
	err = onFiles(s, "Read", files.Read, Position{path, offset}, &content)
	return content, err
}

// onFiles does the work where the files are. A container shares no directory with the host: across
// a virtual machine, a reader could miss the end of a log.
func onFiles[Request, Reply any](s *Sandbox, name string, method func(files, Request, *Reply) error, request Request, reply *Reply) error {
	if s.container == nil {
		return method(files{}, request, reply)
	}
	return s.client.Call("Files."+name, request, reply)
}

// files has the methods that a supervisor in a container serves.
type files struct{}

func (files) Write(file File, _ *struct{}) error {
	dir := filepath.Dir(file.Path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(file.Path, file.Content, 0o600, renameio.WithTempDir(dir))
}

func (files) Remove(path string, _ *struct{}) error { return os.RemoveAll(path) }

func (files) Read(at Position, content *[]byte) error {
	file, err := os.Open(at.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	*content, err = io.ReadAll(io.NewSectionReader(file, at.Offset, math.MaxInt64-at.Offset))
	return err
}

func (files) CheckRoom(mebibytes uint64, _ *struct{}) error {
	if left, isFull := roomIn(containerDir, mebibytes); isFull {
		return errors.New("the container engine's disk is too full (" + left + "); make room there")
	}
	return nil
}
