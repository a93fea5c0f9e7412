package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// The parent passes the connection as the first extra file, and the listeners on the host's loopback after it.
	connectionFile = 3
	keptPoll       = 200 * time.Millisecond
)

// Supervise turns this process into a supervisor, and never returns, if Open started it as one.
func Supervise() {
	dir := os.Getenv(supervisorVariable)
	if dir == "" {
		return
	}
	var err error
	if dir == inContainer {
		err = superviseContainer(pipes{os.Stdin, os.Stdout})
	} else {
		err = supervise(dir)
	}
	if err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func supervise(dir string) error {
	for fd := connectionFile; fd <= connectionFile+exposableCount; fd++ {
		syscall.CloseOnExec(fd)
	}
	connection, err := net.FileConn(os.NewFile(connectionFile, "parent"))
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	s := newSupervisor(dir)
	server := rpc.NewServer()
	if err := errors.Join(lock.Lock(), server.RegisterName("Supervisor", s)); err != nil {
		return err
	}
	defer lock.Close()

	done := make(chan os.Signal, 1)
	signal.Notify(done, syscall.SIGTERM, syscall.SIGINT)
	go func() {
		server.ServeConn(connection)
		// The parent has gone. A sandbox that is kept lives on until Sweep removes the mark.
		_ = wait.PollUntilContextCancel(context.Background(), keptPoll, true, func(context.Context) (bool, error) {
			return !isKept(dir), nil
		})
		done <- syscall.SIGTERM
	}()
	<-done
	s.control.Lock()
	for name := range s.children {
		s.stop(name)
	}
	return os.RemoveAll(dir)
}

// supervisor's exported methods are the calls that Sandbox makes.
type supervisor struct {
	dir string
	// fixedPorts is set if the network is the sandbox's own, and hidesFiles if the host's files are in reach.
	fixedPorts, hidesFiles bool

	control  sync.Mutex
	children map[string]*child
	ports    []int

	exitsLock sync.Mutex
	exits     []Exit
}

func newSupervisor(dir string) *supervisor {
	return &supervisor{dir: dir, children: map[string]*child{}}
}

type child struct {
	process *os.Process
	// stopped closes when the child is told to end, and gone when it has ended for any reason.
	stopped, gone chan struct{}
}

func (s *supervisor) Prepare(isolated bool, _ *struct{}) error {
	s.fixedPorts = isolated
	s.hidesFiles = isolated
	if !isolated {
		return nil
	}
	return prepareNamespaces()
}

func (s *supervisor) Start(spec Spec, _ *struct{}) error {
	s.control.Lock()
	defer s.control.Unlock()
	s.stop(spec.Name)

	root := ""
	if s.hidesFiles && spec.Visible != nil {
		var err error
		if root, err = makeRoot(append(spec.Visible, spec.Path)); err != nil {
			return fmt.Errorf("hiding the machine's files from %s: %w", spec.Name, err)
		}
	}
	log, err := os.OpenFile(logPath(s.dir, spec.Name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := &exec.Cmd{
		Path: spec.Path, Args: append([]string{spec.Path}, spec.Args...), Dir: "/",
		// With a nil environment, the child would inherit the supervisor's.
		Env:    append([]string{}, spec.Env...),
		Stdout: log, Stderr: log, SysProcAttr: childAttributes(root),
	}
	c := &child{stopped: make(chan struct{}), gone: make(chan struct{})}
	started := make(chan error)
	go s.run(spec.Name, cmd, c, started)
	if err := <-started; err != nil {
		return fmt.Errorf("starting %s: %w", spec.Name, err)
	}
	s.children[spec.Name] = c
	return nil
}

func (s *supervisor) run(name string, cmd *exec.Cmd, c *child, started chan<- error) {
	// The parent-death signal follows the thread that started the child.
	runtime.LockOSThread()
	defer close(c.gone)
	err := cmd.Start()
	c.process = cmd.Process
	started <- err
	if err != nil {
		return
	}
	_ = cmd.Wait()
	select {
	case <-c.stopped:
	default:
		s.exitsLock.Lock()
		defer s.exitsLock.Unlock()
		s.exits = append(s.exits, Exit{Name: name, Status: cmd.ProcessState.String(), Killed: !cmd.ProcessState.Exited()})
	}
}

func (s *supervisor) Stop(name string, _ *struct{}) error {
	s.control.Lock()
	defer s.control.Unlock()
	s.stop(name)
	return nil
}

func (s *supervisor) stop(name string) {
	if c := s.children[name]; c != nil {
		close(c.stopped)
		_ = c.process.Kill()
		<-c.gone
		delete(s.children, name)
	}
}

func (s *supervisor) Exits(_ int, exits *[]Exit) error {
	s.exitsLock.Lock()
	defer s.exitsLock.Unlock()
	*exits = slices.Clone(s.exits)
	return nil
}
