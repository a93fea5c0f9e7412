// Package engine carries out run, check, upgrade and explore. Each plays scenarios on testbeds, has
// their traces judged, asks package verdict about the cells, and saves them in the results directory.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// ErrInput marks an error in what the user asked for. Nothing has started.
var ErrInput = errors.New("bad input")

type inputError struct{ error }

func (inputError) Is(target error) bool { return target == ErrInput }

func (e inputError) Unwrap() error { return e.error }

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
	Settings        *matrix.Settings
	Baseline        *matrix.Results
	Via             string
}

func (o Options) matrixOrBuiltIn() (*matrix.Matrix, error) {
	if o.Matrix != nil {
		return o.Matrix, nil
	}
	return matrix.Load("")
}

// Engine is what the commands share: their options, and the backend that was chosen.
type Engine struct {
	Options
	backend  backend.Choice
	settings matrix.Settings
	redactor redactor
	// logRoot is the directory that the run's testbeds save their logs below.
	logRoot string
	saying  sync.Mutex
	// replaced holds the KEDA versions for which the user was told of another patch.
	replaced []matrix.Version

	// These are set for a user's own manifests.
	network  cluster.Network
	builtIns []*scenarios.Scenario
	loads    []standin.Load
}

// New resolves "auto" for scenarios, and says what it chose.
func New(ctx context.Context, options Options, pairs []matrix.Pair) (*Engine, error) {
	return newForPairs(ctx, options, pairs, backend.Request{Network: cluster.IsolatedIfPossible})
}

// NewForCheck is New for a user's own manifests.
func NewForCheck(ctx context.Context, options Options, pairs []matrix.Pair, input *Input) (*Engine, error) {
	return newForPairs(ctx, options, pairs, backend.Request{Network: input.network()})
}

func newForPairs(ctx context.Context, options Options, pairs []matrix.Pair, request backend.Request) (*Engine, error) {
	if options.Keep && (len(pairs) > 1 || options.Repeat > 1) {
		return nil, badInput("--keep leaves one cluster up; choose one Kubernetes and one KEDA version, without --repeat")
	}
	request.Checkout = slices.ContainsFunc(pairs, func(pair matrix.Pair) bool { return pair.KEDA.Checkout != "" })
	return newEngine(ctx, options, request)
}

func newEngine(ctx context.Context, options Options, request backend.Request) (e *Engine, err error) {
	e = &Engine{Options: options, redactor: redactors{}}
	e.Repeat = cmp.Or(e.Repeat, 1)
	if e.Jobs < 0 || e.Repeat < 0 {
		return nil, badInput("--jobs and --repeat take a number from 1 up")
	}
	e.Matrix, err = options.matrixOrBuiltIn()
	if err != nil {
		return nil, err
	}
	e.settings, err = tidySettings(options.Settings)
	if err != nil {
		return nil, err
	}
	request.Backend = e.Backend
	request.Source = e.Source
	request.Matrix = e.Matrix
	request.Keep = e.Keep
	if err := request.Validate(); err != nil {
		return nil, inputError{err}
	}
	e.backend, err = backend.Choose(ctx, request, e.say)
	return e, err
}

func (e *Engine) say(format string, args ...any) {
	if e.Progress != nil {
		e.saying.Lock()
		defer e.saying.Unlock()
		_, _ = fmt.Fprintln(e.Progress, plaintext.Block(fmt.Sprintf(format, args...)))
	}
}

func (e *Engine) testbedConfig() testbed.Config {
	return testbed.Config{
		Settings: e.settings,
		Backend:  e.backend, Network: e.network, Out: cmp.Or(e.logRoot, e.Out), Hide: e.redactor.String, Keep: e.Keep, Serial: e.Serial,
		StandIns: e.network != cluster.IsolatedIfPossible, Loads: e.loads, Say: e.say,
	}
}

// followUps gives a user's own objects more runs than scenario files get.
func (e *Engine) followUps() followup.Options {
	return followup.Options{Loads: e.loads, RetryTimeOuts: e.network != cluster.IsolatedIfPossible}
}

// Fetch fills the cache, one program at a time, and returns why each pair cannot run, if any.
func (e *Engine) Fetch(ctx context.Context, pairs []matrix.Pair) []error {
	errs := make([]error, len(pairs))
	for i, pair := range pairs {
		errs[i] = ctx.Err()
		if errs[i] == nil {
			pair.KEDA = e.fromSource(pair.KEDA)
			errs[i] = e.backend.Fetch(ctx, pair)
		}
	}
	return errs
}

// Boot starts a fetched pair, passes the readiness check, calls ready and stops. It is the benchmark's floor.
func (e *Engine) Boot(ctx context.Context, pair matrix.Pair, ready func()) error {
	bed := testbed.Open(ctx, e.testbedConfig(), pair, "boot", nil)
	defer bed.Close(ctx)
	ready()
	return bed.Err()
}
