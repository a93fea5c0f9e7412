package artifact

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
)

// extractProgram saves one member of a tar stream as an executable file.
func extractProgram(stream io.Reader, member, file string) error {
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if err != nil {
			// An image's stream ends like a whole archive even if a layer failed, and tells so afterwards.
			if _, cause := io.Copy(io.Discard, stream); cause != nil {
				return cause
			}
			if errors.Is(err, io.EOF) {
				return fmt.Errorf("it holds no file %s", member)
			}
			return err
		}
		if header.Typeflag != tar.TypeReg || path.Join("/", header.Name) != path.Join("/", member) {
			continue
		}
		if err := saveStream(file, archive); err != nil {
			return err
		}
		// A layer's digest is checked only at its end.
		if _, err := io.Copy(io.Discard, stream); err != nil {
			return err
		}
		return os.Chmod(file, 0o755)
	}
}
