//go:build e2e && linux

package integration_test

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/interrupt"
)

const (
	loopback = "127.0.0.1"
	nobody   = 65534
)

// serverRoom runs real servers for one test, and leaves nothing of them behind.
type serverRoom struct {
	*testing.T
	ctx context.Context
	// password keeps the machine's other users out of the servers.
	password string
	cache    string
	ports    []string
}

func newServerRoom(t *testing.T) *serverRoom {
	base, err := os.UserCacheDir()
	require.NoError(t, err)
	cache := filepath.Join(base, "keda-compat-test-servers")
	require.NoError(t, os.MkdirAll(cache, 0o755))
	return &serverRoom{T: t, ctx: interrupt.Context(t.Context()), password: rand.Text(), cache: cache}
}

// install returns a prefix with these conda-forge packages, which it fetches only once.
func (r *serverRoom) install(packages ...string) string {
	lock := flock.New(filepath.Join(r.cache, "lock"))
	_, err := lock.TryLockContext(r.ctx, glance)
	require.NoError(r, err)
	defer lock.Close()

	// A prefix cannot be moved into place, so a mark tells a whole one from an interrupted one.
	prefix := filepath.Join(r.cache, strings.ReplaceAll(strings.Join(packages, "-"), "=", "-"))
	mark := filepath.Join(prefix, "installed")
	_, err = os.Stat(mark)
	if err == nil {
		return prefix
	}
	require.NoError(r, os.RemoveAll(prefix))
	r.run(r.createPrefix(prefix, packages...))
	require.NoError(r, os.WriteFile(mark, nil, 0o644))
	return prefix
}

func (r *serverRoom) createPrefix(prefix string, args ...string) *exec.Cmd {
	common := []string{"create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--root-prefix", filepath.Join(r.cache, "mamba"), "--prefix", prefix}
	return exec.CommandContext(r.ctx, "micromamba", append(common, args...)...)
}

func (r *serverRoom) run(command *exec.Cmd) {
	output, err := command.CombinedOutput()
	require.NoError(r, err, "%s: %s", command.Path, output)
}

// freePort stays below the ports that Linux hands out itself, one of which another program could
// be given before a slow server has bound it.
func (r *serverRoom) freePort() string {
	for range 1000 {
		port := strconv.Itoa(20000 + mathrand.IntN(10000))
		if slices.Contains(r.ports, port) {
			continue
		}
		listener, err := net.Listen("tcp", onLoopback(port))
		if err != nil {
			continue
		}
		require.NoError(r, listener.Close())
		r.ports = append(r.ports, port)
		return port
	}
	require.FailNow(r, "no port is free")
	return ""
}

func onLoopback(port string) string {
	return net.JoinHostPort(loopback, port)
}

// await repeats try until it succeeds, or until ctx ends.
func await(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return errors.Join(context.Cause(ctx), err)
		case <-time.After(5 * glance):
		}
	}
}

// serverHome is where one server has its programs and its files, and who runs it.
type serverHome struct {
	*serverRoom
	packages    []string
	prefix, dir string
	user        *syscall.Credential
}

func (r *serverRoom) newHome(packages ...string) *serverHome {
	prefix := r.install(packages...)
	// Another user could not reach t.TempDir, and its name is long for a socket's.
	dir, err := os.MkdirTemp("", "server-")
	require.NoError(r, err)
	r.Cleanup(func() {
		assert.NoError(r, os.RemoveAll(dir))
	})
	return &serverHome{serverRoom: r, packages: packages, prefix: prefix, dir: dir}
}

func (h *serverHome) path(name string) string {
	return filepath.Join(h.dir, name)
}

func (h *serverHome) write(name string, lines ...string) string {
	require.NoError(h, os.WriteFile(h.path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return h.path(name)
}

// dropRoot hands the home to nobody, who cannot reach root's cache. The programs know their prefix,
// so they are installed once more, from the packages in that cache.
func (h *serverHome) dropRoot() {
	if os.Geteuid() != 0 {
		return
	}
	h.prefix = h.path("prefix")
	create := h.createPrefix(h.prefix, append([]string{"--offline", "--always-copy"}, h.packages...)...)
	// micromamba notes every prefix in the home directory.
	create.Env = append(os.Environ(), "HOME="+h.dir)
	h.run(create)
	var paths []string
	require.NoError(h, filepath.WalkDir(h.dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	// The home itself goes last, so that root never works in a tree that another user can change.
	for _, path := range slices.Backward(paths) {
		require.NoError(h, os.Lchown(path, nobody, nobody))
	}
	h.user = &syscall.Credential{Uid: nobody, Gid: nobody}
}

// command sees none of the user's settings, and dies with the test even if that is killed.
func (h *serverHome) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(h.ctx, filepath.Join(h.prefix, program), args...)
	command.Dir = h.dir
	command.Env = []string{"HOME=" + h.dir, "TMPDIR=" + h.dir, "LANG=C.UTF-8", "PATH=" + filepath.Join(h.prefix, "bin") + ":/usr/bin:/bin"}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: h.user, Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return command
}

// start runs a server until the test ends, when it gets the signal stop. The context ends with the
// server, so that nothing waits for a dead one.
func (h *serverHome) start(command *exec.Cmd, stop syscall.Signal) context.Context {
	name := filepath.Base(command.Path)
	log, err := os.Create(h.path(name + ".log"))
	require.NoError(h, err)
	defer log.Close()
	command.Stdout = log
	command.Stderr = log
	// Only the cleanup stops it, which first notes its children.
	command.Cancel = nil
	require.NoError(h, command.Start())
	alive, ended := context.WithCancelCause(h.ctx)
	go func() {
		err := command.Wait()
		ended(errors.Join(errors.New(name+" has ended"), err))
	}()
	h.Cleanup(func() {
		processes := append(descendantsOf(command.Process.Pid), command.Process.Pid)
		_ = command.Process.Signal(stop)
		assert.Eventually(h, func() bool {
			return !slices.ContainsFunc(processes, isRunning)
		}, patience, glance, "a process of %s outlived the test", name)
		if h.Failed() {
			text, _ := os.ReadFile(log.Name())
			h.Logf("the end of %s's log:\n%s", name, text[max(0, len(text)-2000):])
		}
	})
	return alive
}

func isRunning(pid int) bool {
	return programOf(pid) != ""
}
