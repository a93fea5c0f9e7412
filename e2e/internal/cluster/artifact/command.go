package artifact

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

const quotedLines = 8

// runClient runs a package client in dir, and returns its standard output.
// Cancelling ctx ends its children too.
func runClient(ctx context.Context, dir string, env []string, name string, args ...string) ([]byte, error) {
	if _, err := exec.LookPath(name); err != nil {
		return nil, fmt.Errorf("this needs %s on the PATH; install it, or use a release with --source release", name)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// The parent-death signal follows the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return stdout.Bytes(), fmt.Errorf("%s %s: %w\n%s", name, args[0], err, lastLines(stderr.String()))
	}
	return stdout.Bytes(), nil
}

// importSite is where in the module cache a missing module is imported: a path of this user's
// that says nothing about the fault, and makes one complaint look like several.
var importSite = regexp.MustCompile(`^\S+@v\S+\.go:\d+:\d+: `)

func lastLines(output string) string {
	var lines []string
	for line := range strings.SplitSeq(output, "\n") {
		line = strings.TrimSpace(importSite.ReplaceAllString(line, ""))
		if line != "" && !strings.HasPrefix(line, "go: downloading") && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return withoutHosts(strings.Join(lines[max(0, len(lines)-quotedLines):], "\n"))
}

var urlHost = regexp.MustCompile(`https?://[^/\s]+`)

// withoutHosts keeps a mirror's address, and any password in it, out of results that get published.
func withoutHosts(text string) string { return urlHost.ReplaceAllString(text, "<mirror>") }
