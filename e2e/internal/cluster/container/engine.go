// Package container drives Docker or Podman through its own client, as kind does.
package container

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/pbnjay/memory"
)

// The clients' names.
const (
	Docker = "docker"
	Podman = "podman"
)

const (
	probeTimeout = 20 * time.Second
	// QuotedLines is how much of a log an error quotes.
	QuotedLines = 10
)

// Engine is a container engine that answers.
type Engine struct {
	Name     string
	Rootless bool
	// CPUs and MemoryGiB are what its containers share. In a virtual machine that is less than the host has.
	CPUs, MemoryGiB int
}

// Find returns Docker or else Podman. Its error says why each was passed over.
func Find(ctx context.Context) (Engine, error) {
	names := []string{Docker, Podman}
	if chosen := os.Getenv("KIND_EXPERIMENTAL_PROVIDER"); slices.Contains(names, chosen) {
		names = []string{chosen}
	}
	var reasons []string
	for _, name := range names {
		engine := Engine{Name: name}
		err := engine.probe(ctx)
		if err == nil {
			return engine, nil
		}
		reasons = append(reasons, fmt.Sprintf("%s %v", name, err))
	}
	return Engine{}, cmp.Or(ctx.Err(), errors.New(strings.Join(reasons, " and ")))
}

func (e *Engine) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	version, err := e.Run(ctx, nil, "--version")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("is not installed")
	case e.Name == Docker && strings.HasPrefix(version, Podman):
		return errors.New("is an alias of podman")
	}
	_, err = e.Run(ctx, nil, "ps", "--quiet")
	switch {
	case err == nil:
		e.readInfo(ctx)
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("does not answer within %s", probeTimeout)
	case strings.Contains(strings.ToLower(err.Error()), "permission denied"):
		return errors.New("gives this user no permission to use it")
	}
	return fmt.Errorf("is not running (`%s ps` fails)", e.Name)
}

// readInfo asks the engine for its size. Where it does not tell, this machine's is taken.
func (e *Engine) readInfo(ctx context.Context) {
	// Docker fills the first three, and Podman the last.
	var info struct {
		NCPU            int
		MemTotal        uint64
		SecurityOptions []string
		Host            struct {
			CPUs     int
			MemTotal uint64
			Security struct{ Rootless bool }
		}
	}
	text, _ := e.Run(ctx, nil, "info", "--format", "{{json .}}")
	_ = json.Unmarshal([]byte(text), &info)
	e.Rootless = info.Host.Security.Rootless || slices.Contains(info.SecurityOptions, "name=rootless")
	e.CPUs = cmp.Or(info.NCPU, info.Host.CPUs, runtime.GOMAXPROCS(0))
	e.MemoryGiB = int(cmp.Or(info.MemTotal, info.Host.MemTotal, memory.TotalMemory()) >> 30)
}

// Command is the client, not yet started.
func (e Engine) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.Name, args...)
	cmd.WaitDelay = time.Second
	// The client has a process group of its own, so that only ctx ends it, and a second Ctrl-C cannot
	// cut a removal short.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// Run returns the client's standard output, trimmed.
func (e Engine) Run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := e.Command(ctx, args...)
	cmd.Stdin = stdin
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%s %s: %w: %s", e.Name, args[0], err, LastLines(stderr.String())))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// LastLines is as much of a program's output as an error should quote.
func LastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-QuotedLines):], "\n")
}
