// Package engine runs scenarios on pairs: it picks a backend, starts clusters, and makes cells.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/redact"
	"github.com/keda-compat/keda-compat/internal/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// ErrInput marks an error in what the user asked for. Nothing has started.
var ErrInput = errors.New("bad input")

type inputError struct{ error }

func (inputError) Is(target error) bool { return target == ErrInput }

func badInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// Options mirrors e2e.Options, which documents the fields.
type Options struct {
	Matrix          *matrix.Matrix
	Backend, Source string
	Out             string
	Jobs, Repeat    int
	Resume          bool
	Keep            bool
	Serial          bool
	Progress        io.Writer
}

// Engine is a backend and a source that have been chosen, with the options for using them.
type Engine struct {
	Options
	backend  cluster.Backend
	network  cluster.Network
	redactor *redact.Redactor
	saying   sync.Mutex
}

// New resolves "auto", and says what it chose.
func New(ctx context.Context, options Options, pairs []matrix.Pair) (*Engine, error) {
	e := &Engine{Options: options}
	e.Repeat = cmp.Or(e.Repeat, 1)
	switch {
	case e.Jobs < 0 || e.Repeat < 0:
		return nil, badInput("--jobs and --repeat take a number from 1 up")
	case e.Keep && (len(pairs) > 1 || e.Repeat > 1):
		return nil, badInput("--keep leaves one cluster up; choose one Kubernetes and one KEDA version, without --repeat")
	}
	var err error
	if e.Matrix == nil {
		if e.Matrix, err = matrix.Load(""); err != nil {
			return nil, err
		}
	}
	return e, e.choose(ctx, pairs)
}

func (e *Engine) say(format string, args ...any) {
	if e.Progress != nil {
		e.saying.Lock()
		defer e.saying.Unlock()
		_, _ = fmt.Fprintln(e.Progress, plaintext.Block(e.redactor.String(fmt.Sprintf(format, args...))))
	}
}

// Fetch fills the cache, one program at a time, and returns why each pair cannot run, if any.
func (e *Engine) Fetch(ctx context.Context, pairs []matrix.Pair) []error {
	errs := make([]error, len(pairs))
	for i, pair := range pairs {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = e.backend.Fetch(ctx, pair)
		}
	}
	return errs
}

// versionOf is the Kubernetes patch that the source runs.
func (e *Engine) versionOf(pair matrix.Pair) matrix.Version {
	if e.Source == Packages {
		return pair.Kubernetes.Packages
	}
	return pair.Kubernetes.Release
}

func (e *Engine) openSource() (artifact.Source, error) {
	cache, err := artifact.OpenCache(e.say)
	if err != nil {
		return nil, err
	}
	if e.Source == Packages {
		return artifact.Packages{Cache: cache, Etcd: e.Matrix.Etcd.Packages}, nil
	}
	return artifact.NewRelease(cache, e.Matrix.Etcd.Release)
}
