//go:build e2e

package integration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func childrenOf(pid int) []int {
	var children []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			children = append(children, child)
		}
	}
	return children
}

func descendantsOf(pid int) []int {
	var all []int
	for _, child := range childrenOf(pid) {
		all = append(append(all, child), descendantsOf(child)...)
	}
	return all
}

// programOf is empty for a process that has ended.
func programOf(pid int) string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return path
}

// memoryOf is a process's proportional set size in KiB, which counts shared pages once.
func memoryOf(pid int) (kibibytes int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, after, _ := strings.Cut(string(text), "\nPss:")
	_, _ = fmt.Sscan(after, &kibibytes)
	return kibibytes
}

// These make one figure of the memory of two clusters.
func largestCluster(a, b int) int { return max(a, b) }
func allClusters(a, b int) int    { return a + b }

// watchMemory samples, in MiB, this process together with its clusters, until it is asked.
func watchMemory(combine func(a, b int) int) (samples func() []int) {
	stop, result := make(chan struct{}), make(chan []int)
	go func() {
		var seen []int
		for {
			clusters := 0
			for _, supervisor := range childrenOf(os.Getpid()) {
				total := memoryOf(supervisor)
				for _, pid := range descendantsOf(supervisor) {
					total += memoryOf(pid)
				}
				clusters = combine(clusters, total)
			}
			seen = append(seen, (memoryOf(os.Getpid())+clusters)>>10)
			select {
			case <-stop:
				result <- seen
				return
			case <-time.After(time.Second):
			}
		}
	}()
	return func() []int { close(stop); return <-result }
}
