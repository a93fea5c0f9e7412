package kind

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

const (
	// podLogs holds NAMESPACE_POD_UID/CONTAINER/ATTEMPT.log, under logRoot.
	podLogs = "pods"
	// searchInterval bounds how long a pod that something else replaced goes unnoticed.
	searchInterval = 2 * time.Second
)

// podLog gathers one container's output across restarts and pods. It keeps all of it, because the
// kubelet deletes old files.
type podLog struct {
	server logServer
	// prefix starts the name of each pod's directory.
	prefix, container string

	lock     sync.Mutex
	output   []byte
	pods     []*podCursor
	searched time.Time
}

// podCursor is how far one pod's files have been read.
type podCursor struct {
	name, parent    string
	attempt, offset int
	finished        bool
}

// tail starts at the log's beginning.
func (l *podLog) tail() cluster.Tail { return cluster.NewTail(l.read) }

func (l *podLog) read(ctx context.Context, offset int) ([]byte, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if err := l.catchUp(ctx); err != nil {
		return nil, err
	}
	return bytes.Clone(l.output[offset:]), nil
}

func (l *podLog) catchUp(ctx context.Context) error {
	following := slices.ContainsFunc(l.pods, func(pod *podCursor) bool { return !pod.finished && pod.parent == podLogs })
	if !following || time.Since(l.searched) > searchInterval {
		if err := l.search(ctx); err != nil {
			return err
		}
	}
	for _, pod := range l.pods {
		if err := l.readPod(ctx, pod); err != nil {
			return err
		}
	}
	return nil
}

func (l *podLog) search(ctx context.Context) error {
	names, err := l.server.list(ctx, podLogs)
	if err != nil {
		return err
	}
	for _, name := range names {
		if strings.HasPrefix(name, l.prefix) && !slices.ContainsFunc(l.pods, func(pod *podCursor) bool { return pod.name == name }) {
			l.pods = append(l.pods, &podCursor{name: name, parent: podLogs})
		}
	}
	l.searched = time.Now()
	return nil
}

func (l *podLog) readPod(ctx context.Context, pod *podCursor) error {
	if pod.finished {
		return nil
	}
	dir := path.Join(pod.parent, pod.name, l.container)
	// The attempts are listed before they are read. One that has a successor by then is complete.
	attempts, err := listAttempts(ctx, l.server, dir)
	if err != nil {
		return err
	}
	for _, attempt := range attempts {
		if attempt < pod.attempt {
			continue
		}
		if attempt > pod.attempt {
			pod.attempt = attempt
			pod.offset = 0
		}
		records, err := l.server.read(ctx, fmt.Sprintf("%s/%d.log", dir, attempt), pod.offset)
		if err != nil {
			return err
		}
		text, used := decodeRecords(records)
		l.output = append(l.output, text...)
		pod.offset += used
	}
	return nil
}

// relocate reads a pod's files from another directory from now on.
func (l *podLog) relocate(name, parent string) {
	l.lock.Lock()
	defer l.lock.Unlock()
	for _, pod := range l.pods {
		if pod.name == name {
			pod.parent = parent
			return
		}
	}
	l.pods = append(l.pods, &podCursor{name: name, parent: parent})
}

// finishRelocated reads the rest of the relocated pods, which must have ended.
func (l *podLog) finishRelocated(ctx context.Context) error {
	l.lock.Lock()
	defer l.lock.Unlock()
	for _, pod := range l.pods {
		if pod.parent != podLogs {
			if err := l.readPod(ctx, pod); err != nil {
				return err
			}
			pod.finished = true
		}
	}
	return nil
}

// listAttempts returns the numbers of a container's log files, oldest first.
func listAttempts(ctx context.Context, server logServer, dir string) ([]int, error) {
	names, err := server.list(ctx, dir)
	var attempts []int
	for _, name := range names {
		if attempt, err := strconv.Atoi(strings.TrimSuffix(name, ".log")); err == nil {
			attempts = append(attempts, attempt)
		}
	}
	slices.Sort(attempts)
	return attempts, err
}

// decodeRecords turns a runtime's records, "TIME STREAM TAG TEXT", back into the program's output.
// The tag P marks a piece of a longer line. A record that is still being written is left unused.
func decodeRecords(records []byte) (text []byte, used int) {
	used = bytes.LastIndexByte(records, '\n') + 1
	for record := range bytes.Lines(records[:used]) {
		fields := bytes.SplitN(record, []byte(" "), 4)
		switch {
		case len(fields) < 4:
			text = append(text, record...)
		case bytes.HasPrefix(fields[2], []byte("P")):
			text = append(text, bytes.TrimSuffix(fields[3], []byte("\n"))...)
		default:
			text = append(text, fields[3]...)
		}
	}
	return text, used
}
