package kind

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	kindcluster "sigs.k8s.io/kind/pkg/cluster"
)

const (
	engineTimeout = 20 * time.Second
	quotedLines   = 10
)

// engine is the name of a container engine's client, which is how kind drives it too.
type engine string

const (
	docker engine = "docker"
	podman engine = "podman"
)

// Available returns nil if Docker or Podman is set up and answers.
func Available(ctx context.Context) error {
	_, err := findEngine(ctx)
	return err
}

func findEngine(ctx context.Context) (engine, error) {
	candidates := []engine{docker, podman}
	if chosen := engine(os.Getenv("KIND_EXPERIMENTAL_PROVIDER")); chosen == docker || chosen == podman {
		candidates = []engine{chosen}
	}
	var reasons []string
	for _, candidate := range candidates {
		err := candidate.probe(ctx)
		if err == nil {
			return candidate, nil
		}
		reasons = append(reasons, fmt.Sprintf("%s %v", candidate, err))
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", fmt.Errorf("kind needs a container engine, but %s; start one, or use --backend process", strings.Join(reasons, " and "))
}

func (e engine) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	version, err := e.run(ctx, nil, "--version")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("is not installed")
	case e == docker && strings.HasPrefix(version, string(podman)):
		return errors.New("is an alias of podman")
	}
	if _, err := e.run(ctx, nil, "ps", "--quiet"); err != nil {
		if strings.Contains(err.Error(), "permission denied") {
			return errors.New("refuses this user")
		}
		return errors.New("does not answer")
	}
	return nil
}

func (e engine) provider() *kindcluster.Provider {
	if e == podman {
		return kindcluster.NewProvider(kindcluster.ProviderWithPodman())
	}
	return kindcluster.NewProvider(kindcluster.ProviderWithDocker())
}

// run returns the client's standard output, trimmed.
func (e engine) run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, string(e), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, &stdout, &stderr, time.Second
	// Its own group, so that only ctx ends it, and a second Ctrl-C cannot cut a removal short.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", fmt.Errorf("%s %s: %w: %s", e, args[0], err, lastLines(stderr.String()))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// pull gets an image ahead of kind, whose own pull cannot be interrupted.
func (e engine) pull(ctx context.Context, image string, say func(format string, args ...any)) error {
	if _, err := e.run(ctx, nil, "image", "inspect", image); err == nil {
		return nil
	}
	if e == podman && strings.HasPrefix(image, "kindest/") {
		image = "docker.io/" + image // Podman assumes no registry.
	}
	say("pulling %s; this happens once", image)
	const attempts = 3
	for attempt := 1; ; attempt++ {
		_, err := e.run(ctx, nil, "pull", image)
		if err == nil || attempt == attempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(attempt) * time.Second):
		}
	}
}

func lastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-quotedLines):], "\n")
}
