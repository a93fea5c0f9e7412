package engine

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/redact"
)

const collectTimeout = 3 * time.Second

// logDir is the only way from a cluster to the user's log files, so that secrets are hidden in one place.
type logDir struct {
	dir      string
	redactor *redact.Redactor

	lock    sync.Mutex
	files   []*os.File
	writers map[string]*bufio.Writer
	err     error
}

func openLogDir(dir string, redactor *redact.Redactor) *logDir {
	logs := &logDir{dir: dir, redactor: redactor, writers: map[string]*bufio.Writer{}}
	logs.err = os.MkdirAll(dir, 0o755)
	return logs
}

func (l *logDir) save(log, line string) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.writers[log] == nil && l.err == nil {
		var file *os.File
		if file, l.err = os.Create(filepath.Join(l.dir, log+".log")); l.err == nil {
			l.files, l.writers[log] = append(l.files, file), bufio.NewWriter(file)
		}
	}
	if l.err == nil {
		_, l.err = l.writers[log].WriteString(l.redactor.String(line) + "\n")
	}
}

// collect saves the control plane's logs, even after an interrupt.
func (l *logDir) collect(ctx context.Context, c cluster.Cluster) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), collectTimeout)
	defer cancel()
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
