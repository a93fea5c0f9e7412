package sandbox

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// CheckRoom returns an error, with the way out, if the temporary directory, which holds every
// sandbox, has no more than so many MiB free. One that does not tell passes.
func CheckRoom(mebibytes uint64) error {
	var stat unix.Statfs_t
	if unix.Statfs(os.TempDir(), &stat) != nil || stat.Blocks == 0 {
		return nil
	}
	blocks := stat.Bavail
	if os.Geteuid() == 0 {
		blocks = stat.Bfree
	}
	free := blocks * uint64(stat.Bsize) >> 20
	left := fmt.Sprintf("%d MiB free", free)
	if stat.Files > 0 && stat.Ffree == 0 {
		free, left = 0, "no inode free"
	}
	if free > mebibytes {
		return nil
	}
	return fmt.Errorf("the temporary directory %s is too full (%s); make room, or set TMPDIR to another", os.TempDir(), left)
}
