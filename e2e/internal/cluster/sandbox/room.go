package sandbox

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// CheckRoom returns an error, which says what to do, if the temporary directory, which holds every
// sandbox on the host, has no more than so many MiB free.
func CheckRoom(mebibytes uint64) error {
	if left, isFull := roomIn(os.TempDir(), mebibytes); isFull {
		return fmt.Errorf("the temporary directory %s is too full (%s); make room, or set TMPDIR to another", os.TempDir(), left)
	}
	return nil
}

// CheckRoom is the same for the place where this sandbox is.
func (s *Sandbox) CheckRoom(mebibytes uint64) error {
	if s.container != nil {
		return s.client.Call("Files.CheckRoom", mebibytes, nil)
	}
	return CheckRoom(mebibytes)
}

// roomIn says how much is free in a directory. A file system that does not tell is never full.
func roomIn(dir string, mebibytes uint64) (left string, isFull bool) {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Blocks == 0 {
		return "", false
	}
	if stat.Files > 0 && stat.Ffree == 0 {
		return "no inode free", true
	}
	blocks := stat.Bavail
	if os.Geteuid() == 0 {
		blocks = stat.Bfree
	}
	free := blocks * uint64(stat.Bsize) >> 20
	return fmt.Sprintf("%d MiB free", free), free <= mebibytes
}
