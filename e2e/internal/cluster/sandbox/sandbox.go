// Package sandbox runs programs under a supervisor that has namespaces of its own, or a container.
//
// The supervisor is this executable, started again. It ends its children and removes its
// directory as soon as its connection to the parent closes, which even SIGKILL brings about.
package sandbox

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const (
	supervisorVariable = "KEDA_COMPAT_SUPERVISOR"
	dirPrefix          = "keda-compat-cluster-"
	// exposableCount is how many ports inside can be reached from the host's loopback.
	exposableCount = 2
)

// Self is the path of the supervisor's own executable.
const Self = "/proc/self/exe"

// ErrNoIsolation means that this machine does not let the user make namespaces.
var ErrNoIsolation = errors.New("this machine does not allow unprivileged user namespaces")

// Sandbox is the parent's handle on a supervisor.
type Sandbox struct {
	// Dir is private, and goes when the sandbox does. It may be in a container, so reach its files
	// only through the methods here.
	Dir      string
	Isolated bool

	supervisor    *exec.Cmd
	client        *rpc.Client
	hostAddresses []string
	exposed       int
	// container is set, in place of supervisor, if the sandbox is in one.
	container *runningContainer
}

// Spec describes a child. It inherits no environment.
type Spec struct {
	Name, Path string
	Args, Env  []string
	// Visible, if set, lists the only paths that the child can see in an isolated sandbox.
	Visible []string
}

// Exit is a child that ended without being stopped.
type Exit struct {
	Name, Status string
	Killed       bool
}

// Open starts a supervisor. An isolated one has a network of its own, with only loopback.
func Open(isolated bool) (*Sandbox, error) {
	if os.Getenv(supervisorVariable) != "" {
		return nil, errors.New("call e2e.Supervise first in main or TestMain")
	}
	dir, err := os.MkdirTemp("", dirPrefix)
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a directory that has room, and that you can write to", err)
	}
	s := &Sandbox{Isolated: isolated}
	if s.Dir, err = filepath.Abs(dir); err == nil {
		err = s.startSupervisor()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Sandbox) startSupervisor() error {
	parent, child, err := socketPair()
	if err != nil {
		return err
	}
	s.client = rpc.NewClient(parent)
	files := []*os.File{child}
	closeFiles := func() {
		for _, file := range files {
			_ = file.Close()
		}
	}
	defer closeFiles()
	// A socket stays in the network in which it was made, so the supervisor can accept on the
	// host's loopback and dial inside. Nothing leads the other way.
	for range exposableCount {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		file, err := listener.File()
		if err := errors.Join(err, listener.Close()); err != nil {
			return err
		}
		files = append(files, file)
		s.hostAddresses = append(s.hostAddresses, listener.Addr().String())
	}
	supervisor := &exec.Cmd{
		Path: Self, Args: []string{"keda-compat-supervisor"}, Dir: "/", Env: []string{supervisorVariable + "=" + s.Dir},
		ExtraFiles: files, SysProcAttr: supervisorAttributes(s.Isolated),
	}
	if err = supervisor.Start(); err == nil {
		s.supervisor = supervisor
		closeFiles()
		err = s.call("Prepare", s.Isolated, nil)
	}
	if err != nil && s.Isolated {
		return fmt.Errorf("%w (%w)", ErrNoIsolation, err)
	}
	return err
}

func socketPair() (net.Conn, *os.File, error) {
	// ForkLock keeps any other child from inheriting the parent's end and holding it open.
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	file := os.NewFile(uintptr(ends[0]), "parent")
	defer file.Close()
	parent, err := net.FileConn(file)
	return parent, os.NewFile(uintptr(ends[1]), "child"), err
}

func (s *Sandbox) call(method string, argument, reply any) error {
	return s.client.Call("Supervisor."+method, argument, reply)
}

// Port reserves a port of the sandbox's loopback.
func (s *Sandbox) Port() (port int, err error) {
	err = s.call("Port", 0, &port)
	return port, err
}

// Expose returns an address on the host's loopback that leads to a port inside.
func (s *Sandbox) Expose(port int) (string, error) {
	if s.container != nil {
		return s.container.expose(port)
	}
	index := s.exposed
	s.exposed++
	return s.hostAddresses[index], s.call("Expose", Forwarding{Listener: index, Port: port}, nil)
}

// Dial connects to the Unix socket of that name in Dir.
func (s *Sandbox) Dial(name string) (net.Conn, error) {
	if s.container != nil {
		return s.container.dial("unix", filepath.Join(s.Dir, name))
	}
	// Through its descriptor, a directory of any length has a path that is short enough for a socket.
	dir, err := os.Open(s.Dir)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return net.Dial("unix", fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), name))
}

// ServeFiles serves a directory over HTTP on a port inside.
func (s *Sandbox) ServeFiles(dir string) (port int, err error) {
	err = s.call("ServeFiles", dir, &port)
	return port, err
}

// Start starts a child, after ending any of the same name. Its output is added to LogPath.
func (s *Sandbox) Start(spec Spec) error {
	if s.container != nil && spec.Path != Self {
		if err := s.container.copyProgram(spec.Path); err != nil {
			return fmt.Errorf("copying %s into the container: %w", spec.Name, err)
		}
	}
	return s.call("Start", spec, nil)
}

// Stop kills a child, if it runs, and waits for it.
func (s *Sandbox) Stop(name string) error { return s.call("Stop", name, nil) }

// Listening reports whether a port inside accepts connections.
func (s *Sandbox) Listening(port int) (listening bool, err error) {
	err = s.call("Listening", port, &listening)
	return listening, err
}

// Exits lists the children that have ended by themselves, oldest first.
func (s *Sandbox) Exits() (exits []Exit, err error) {
	err = s.call("Exits", 0, &exits)
	return exits, err
}

// LogPath is the file that holds a child's output.
func (s *Sandbox) LogPath(name string) string { return logPath(s.Dir, name) }

func logPath(dir, name string) string { return filepath.Join(dir, name+".log") }

// Keep lets the sandbox outlive this process, until Sweep.
func (s *Sandbox) Keep() error {
	if s.container != nil {
		return errors.Join(errors.New("a container ends with the run that started it"), s.Close())
	}
	return errors.Join(os.WriteFile(filepath.Join(s.Dir, keptFile), nil, 0o600), s.client.Close())
}

// Close ends every child and removes Dir.
func (s *Sandbox) Close() error {
	if s.container != nil {
		return s.container.close()
	}
	if s.client != nil {
		_ = s.client.Close()
	}
	if s.supervisor != nil {
		_ = s.supervisor.Wait()
	}
	return os.RemoveAll(s.Dir)
}
