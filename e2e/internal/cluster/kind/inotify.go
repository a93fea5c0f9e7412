package kind

import (
	"io/fs"
	"math"
	"strconv"
	"strings"
)

const (
	inotifyLimits = "/proc/sys/fs/inotify"
	// Every node's programs count towards one user's limit, as do the machine's own services.
	// A node with KEDA 2.12 was seen to hold 29.
	instancesPerNode    = 40
	instancesOfServices = 48
)

// inotifyCapacity is how many nodes the kernel's limit on inotify instances allows. Past it a
// node fails to start with "too many open files". Off Linux the limit is the virtual machine's.
func inotifyCapacity(limits fs.FS) int {
	text, _ := fs.ReadFile(limits, "max_user_instances")
	instances, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return math.MaxInt
	}
	return max(1, (instances-instancesOfServices)/instancesPerNode)
}
