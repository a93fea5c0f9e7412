package engine

import (
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"slices"

	"github.com/pbnjay/memory"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kind"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process"
	"github.com/keda-compat/keda-compat/matrix"
)

// The values of --backend and --source.
const (
	Auto     = "auto"
	Kind     = "kind"
	Process  = "process"
	Release  = "release"
	Packages = "packages"

	asked = "as asked"
)

func (e *Engine) choose(ctx context.Context, pairs []matrix.Pair) error {
	e.Backend, e.Source = cmp.Or(e.Backend, Auto), cmp.Or(e.Source, Auto)
	switch {
	case !slices.Contains([]string{Auto, Kind, Process}, e.Backend):
		return badInput("unknown backend %q; choose auto, kind or process", e.Backend)
	case !slices.Contains([]string{Auto, Release, Packages}, e.Source):
		return badInput("unknown source %q; choose auto, release or packages", e.Source)
	}
	backendReason, err := e.chooseBackend(ctx, slices.ContainsFunc(pairs, func(pair matrix.Pair) bool { return pair.KEDA.Checkout != "" }))
	if err != nil {
		return err
	}
	sourceReason := e.chooseSource()
	e.say("backend: %s, %s (change it with --backend or BACKEND=)", e.Backend, backendReason)
	e.say("source: %s, %s (change it with --source or SOURCE=)", e.Source, sourceReason)

	source, err := e.openSource()
	if e.backend = (process.Backend{Source: source}); e.Backend == Kind {
		e.backend = kind.New(source, e.say)
	}
	return err
}

func (e *Engine) chooseBackend(ctx context.Context, checkout bool) (reason string, err error) {
	switch {
	case e.Backend == Kind:
		return asked, kind.Available(ctx)
	case e.Backend == Process:
		return asked, process.Available()
	case checkout && process.Available() == nil:
		e.Backend = Process
		return "because KEDA is built from a checkout", nil
	case kind.Available(ctx) == nil:
		e.Backend = Kind
		return "because a container engine answers", nil
	}
	e.Backend = Process
	return "because no container engine answers", process.Available()
}

func (e *Engine) chooseSource() (reason string) {
	if e.Source != Auto {
		return asked
	}
	e.Source = Release
	if e.Backend == Kind {
		return "the default for kind"
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		return "because micromamba is not on the PATH"
	}
	e.Source = Packages
	return "because micromamba is on the PATH"
}

// jobs is how many pairs run at once.
func (e *Engine) jobs() int {
	cores, gibibytes := runtime.GOMAXPROCS(0), int(memory.TotalMemory()>>30)
	// A process pair waits for part of its time, so one more than there are cores keeps them busy.
	carried := min(cores+1, gibibytes/2)
	if e.Backend == Kind {
		carried = min(cores/4, gibibytes/4)
	} else if e.network == cluster.Open {
		// Some releases listen on ports that no flag can move.
		carried = 1
	} else if err := process.CanIsolate(); err != nil {
		e.say("notice: %v, so the programs use free ports of the host, and KEDA listens on all of its addresses", err)
		carried = 1
	}
	return cmp.Or(e.Jobs, max(carried, 1))
}
