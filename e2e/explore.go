package e2e

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/engine"
	"github.com/keda-compat/keda-compat/matrix"
)

// Exploration says what Explore tries. Only For is required.
type Exploration struct {
	// For bounds the generating of cases. Shrinking and confirming follow it.
	For  time.Duration
	Seed uint64
	// LeaveOut lists the built-in scenarios not to start from, by names and globs.
	LeaveOut string
	// Public only counts crashes: none is written or printed, and no logs are saved.
	Public bool
}

// Explore looks for problems near sound objects, the manifests' among them if it has Paths. It
// writes each to Out/findings as a scenario, and a summary to w. Once ctx ends, it still takes up to
// five minutes to confirm what it has. It always uses the process backend and its private network,
// and of Manifests it takes only what says how to read them.
func Explore(ctx context.Context, options Options, pairs []matrix.Pair, exploration Exploration, manifests Manifests, w io.Writer) error {
	summary, err := engine.Explore(ctx, engine.Options(options), pairs, engine.Exploration(exploration), engine.Manifests(manifests))
	if summary == nil {
		return err
	}
	_, notWritten := io.WriteString(w, summary.String())
	return errors.Join(err, notWritten)
}
