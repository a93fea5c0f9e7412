package testbed

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// tracesFile holds one trace to a line.
const tracesFile = "traces.jsonl"

// logDir is the only way from a cluster to the user's log files, so that secrets are hidden in one place.
type logDir struct {
	// dir is empty if nothing is saved.
	dir  string
	hide func(string) string

	lock    sync.Mutex
	files   []*os.File
	writers map[string]*bufio.Writer
	// err is the first failure, after which nothing more is written.
	err error
}

func openLogDir(dir string, hide func(string) string) *logDir {
	return &logDir{dir: dir, hide: hide, writers: map[string]*bufio.Writer{}, err: os.MkdirAll(dir, 0o755)}
}

func (l *logDir) save(log, line string) { l.write(log+".log", l.hide(line)) }

func (l *logDir) saveTrace(t *trace.Trace) {
	text, _ := json.Marshal(t.Rewritten(l.hide)) // A trace holds only plain data, which always encodes.
	l.write(tracesFile, string(text))
}

func (l *logDir) write(name, line string) {
	if l.dir == "" {
		return
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.writers[name] == nil && l.err == nil {
		var file *os.File
		file, l.err = os.Create(filepath.Join(l.dir, name))
		if l.err == nil {
			l.files = append(l.files, file)
			l.writers[name] = bufio.NewWriter(file)
		}
	}
	if l.err == nil {
		_, l.err = l.writers[name].WriteString(line + "\n")
	}
}

// collect saves the control plane's logs.
func (l *logDir) collect(ctx context.Context, c cluster.Cluster) {
	for name, tail := range c.Logs() {
		// What cannot be read from a dead cluster is left out.
		text, _ := tail.Next(ctx)
		l.save(name, strings.TrimSuffix(string(text), "\n"))
	}
}

func (l *logDir) close() error {
	errs := []error{l.err}
	for _, writer := range l.writers {
		errs = append(errs, writer.Flush())
	}
	for _, file := range l.files {
		errs = append(errs, file.Close())
	}
	return errors.Join(errs...)
}
