package engine

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/play"
	"github.com/keda-compat/keda-compat/matrix"
)

// rig is one KEDA on one cluster, with its logs.
type rig struct {
	engine  *Engine
	cluster cluster.Cluster
	stage   *play.Stage
	logs    *logDir
	// blank is a cell with all that the rig's cells have in common.
	blank matrix.Cell
}

func (e *Engine) blankCell(pair matrix.Pair) matrix.Cell {
	return matrix.Cell{Kubernetes: e.versionOf(pair), KEDA: pair.KEDA.Version, Backend: e.Backend, Source: e.Source, Warnings: []matrix.Warning{}}
}

// openRig installs KEDA on a running cluster and gates. Close the rig even after an error.
func (e *Engine) openRig(ctx context.Context, c cluster.Cluster, pair matrix.Pair, logName string) (r *rig, err error) {
	r = &rig{engine: e, cluster: c, blank: e.blankCell(pair)}
	r.blank.Logs = "logs/" + logName
	r.logs = openLogDir(filepath.Join(e.Out, r.blank.Logs), e.redactor)
	r.stage, err = play.Open(ctx, c, pair.KEDA, e.Backend == Kind, r.logs.save)
	// A cell under the wrong version would be judged, and published, as that version's.
	if reported := r.stage.Kubernetes; reported != "" && reported != r.blank.Kubernetes {
		err = fmt.Errorf("the API server reports version %s, not %s; empty the cache with `keda-compat clean`, and check your mirror", reported, r.blank.Kubernetes)
	}
	r.blank.Components, r.blank.Bumps = maps.Clone(c.Versions()), r.stage.Bumps
	for _, component := range artifact.Components(pair.KEDA) {
		r.blank.Components["keda-"+string(component)] = string(pair.KEDA.Version)
	}
	return r, err
}

func (r *rig) close(ctx context.Context) {
	r.stage.Close(ctx)
	r.logs.collect(ctx, r.cluster)
	if err := r.logs.close(); err != nil {
		r.engine.say("notice: some logs were not saved: %v", err)
	}
}

// release stops a cluster, or leaves it up for --keep.
func (e *Engine) release(ctx context.Context, c cluster.Cluster) {
	if e.Keep && ctx.Err() == nil {
		kubeconfig, err := c.Keep()
		if err == nil {
			e.say("the cluster stays up until `keda-compat clean --keep-cache`; to use it:\n  export KUBECONFIG=%s", kubeconfig)
			return
		}
		e.say("notice: the cluster could not be kept: %v", err)
	}
	if err := c.Stop(); err != nil {
		e.say("notice: the cluster was not fully removed; run `keda-compat clean --keep-cache`: %v", err)
	}
}

func logNameOf(kubernetes, keda matrix.Version) string { return string(kubernetes + "-" + keda) }

// playPair boots a fresh cluster, plays the trials, and returns a cell without a verdict for each.
func (e *Engine) playPair(ctx context.Context, pair matrix.Pair, trials []*trial, logName string) []matrix.Cell {
	parts, blank := partsOf(trials), e.blankCell(pair)
	c, err := e.backend.Start(ctx, pair, cluster.Options{Network: e.network, QuickHPA: slices.ContainsFunc(parts, (*play.Part).WaitsForScaling)})
	if err == nil {
		defer e.release(ctx, c)
		var r *rig
		r, err = e.openRig(ctx, c, pair, logName)
		defer r.close(ctx)
		if blank = r.blank; err == nil {
			r.stage.PlayAll(ctx, parts, e.Serial)
		}
	}
	if err != nil && ctx.Err() == nil {
		failAll(parts, err)
	}
	return e.cellsOf(parts, blank)
}

// Boot starts a fetched pair, passes the gate, calls ready and stops. It is the benchmark's floor.
func (e *Engine) Boot(ctx context.Context, pair matrix.Pair, ready func()) error {
	c, err := e.backend.Start(ctx, pair, cluster.Options{})
	if err != nil {
		return err
	}
	defer e.release(ctx, c)
	r, err := e.openRig(ctx, c, pair, "boot")
	defer r.close(ctx)
	ready()
	return err
}
