package sandbox

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

// imageName has a host that cannot exist, so that nothing is ever pulled under it.
const imageName = "keda-compat.invalid/supervisor"

// Image is a supervisor's image. It is made from files of this machine, and needs no registry.
type Image struct {
	engine    container.Engine
	reference string
	// paths lists the files in the image. The first is the supervisor's program.
	paths   []string
	loading *sync.Mutex
}

// NewImage describes an image that holds a Linux build of this program.
func NewImage(ctx context.Context, engine container.Engine, tool string) (Image, error) {
	paths, err := withLibraries(ctx, tool)
	if err != nil {
		return Image{}, err
	}
	digest := sha256.New()
	err = writeArchive(digest, paths)
	reference := fmt.Sprintf("%s:%.8x", imageName, digest.Sum(nil))
	return Image{engine: engine, reference: reference, paths: paths, loading: new(sync.Mutex)}, err
}

func (i Image) load(ctx context.Context) error {
	i.loading.Lock()
	defer i.loading.Unlock()
	if _, err := i.engine.Run(ctx, nil, "image", "inspect", i.reference); err == nil {
		return nil
	}
	return sendArchive(ctx, i.engine, i.paths, "import", "-", i.reference)
}

// RemoveImages removes the supervisors' images, except those that a container uses.
func RemoveImages(ctx context.Context, engine container.Engine) (removed []string, err error) {
	list, err := engine.Run(ctx, nil, "image", "ls", "--format", "{{.Repository}}:{{.Tag}}", imageName)
	for _, reference := range strings.Fields(list) {
		if _, inUse := engine.Run(ctx, nil, "image", "rm", reference); inUse == nil {
			removed = append(removed, reference)
		}
	}
	return removed, err
}

var libraryPath = regexp.MustCompile(`(?m)(?:=> |^\s+)(/.*) \(0x`)

// withLibraries lists a program and, unless it is static, the loader and libraries that it needs.
func withLibraries(ctx context.Context, program string) ([]string, error) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, fmt.Errorf("%s is no Linux program: %w", program, err)
	}
	defer file.Close()
	paths := []string{program}
	if !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return paths, nil
	}
	list, err := exec.CommandContext(ctx, "ldd", program).Output()
	if err != nil {
		return nil, fmt.Errorf("listing the libraries of %s with ldd: %w", program, err)
	}
	for _, match := range libraryPath.FindAllSubmatch(list, -1) {
		paths = append(paths, filepath.Clean(string(match[1])))
	}
	return paths, nil
}

// sendArchive runs a client that reads the files from its standard input.
func sendArchive(ctx context.Context, engine container.Engine, paths []string, args ...string) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(writeArchive(writer, paths)) }()
	_, err := engine.Run(ctx, reader, args...)
	return err
}

// writeArchive follows links, and gives the same bytes for the same files.
func writeArchive(w io.Writer, paths []string) error {
	archive := tar.NewWriter(w)
	for _, path := range paths {
		if err := addFile(archive, path); err != nil {
			return err
		}
	}
	return archive.Close()
}

func addFile(archive *tar.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	headerErr := archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(path, "/"), Mode: 0o755, Size: info.Size()})
	_, err = io.Copy(archive, file)
	return errors.Join(headerErr, err)
}
