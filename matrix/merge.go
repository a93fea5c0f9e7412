package matrix

import (
	"cmp"
	"maps"
	"slices"

	"github.com/samber/lo"
)

// Merge joins the shards of a run, and leaves them as they were. A cell replaces an earlier one
// with the same scenario, Kubernetes version, KEDA version, backend and settings. A not-run cell is
// dropped if the same scenario, KEDA version and settings have a better answer on that Kubernetes version.
// For an awaited cell, that answer must come from its own backend.
func Merge(all ...*Results) *Results {
	all = lo.Compact(all)
	merged := &Results{
		FormatVersion: resultsFormat,
		Command:       sharedCommand(all),
		Scenarios:     map[string]Description{},
		Problems:      map[string]Problem{},
		Windows:       map[Version]Window{},
		Schemas:       map[Version]Schema{},
		Cells:         []Cell{},
	}
	// A rehearsal does not speak for the cells of other runs.
	if len(all) == 1 {
		merged.Rehearsal = all[0].Rehearsal
	}
	// best is kept for each backend, and for all of them together.
	best := map[identity]progress{}
	for _, shard := range all {
		merged.Base = cmp.Or(shard.Base, merged.Base)
		merged.Fields = append(merged.Fields, lo.Without(shard.Fields, merged.Fields...)...)
		maps.Copy(merged.Scenarios, shard.Scenarios)
		maps.Copy(merged.Problems, shard.Problems)
		maps.Copy(merged.Windows, shard.Windows)
		maps.Copy(merged.Schemas, shard.Schemas)
		for _, cell := range shard.Cells {
			// A cell also makes up for one that names only its minor, whatever its patch and settings.
			forMinor := cellKey{scenario: cell.Scenario, kubernetes: cell.Kubernetes.Minor(), keda: cell.KEDA}
			for _, key := range []cellKey{cell.key(), forMinor} {
				for _, id := range []identity{{key, anyBackend}, {key, cell.Backend}} {
					best[id] = max(best[id], cell.progress())
				}
			}
		}
	}

	latest := map[identity]map[string]Cell{}
	for _, shard := range all {
		// A ScaledObject and a ScaledJob of one check can share a name; their origins differ.
		byOrigin := map[identity]map[string]Cell{}
		for _, cell := range shard.Cells {
			if cell.progress() < best[cell.rivals()] {
				continue
			}
			id := identity{cell.key(), cell.Backend}
			if byOrigin[id] == nil {
				byOrigin[id] = map[string]Cell{}
			}
			byOrigin[id][cell.Origin] = cell
		}
		maps.Copy(latest, byOrigin)
	}
	for _, cells := range latest {
		merged.Cells = slices.AppendSeq(merged.Cells, maps.Values(cells))
	}
	sortCells(merged.Cells)
	return merged
}

// sharedCommand is empty if shards with cells come from different commands.
func sharedCommand(all []*Results) string {
	withCells := lo.Filter(all, func(shard *Results, _ int) bool { return len(shard.Cells) > 0 })
	switch {
	case len(all) == 0:
		return ""
	case len(withCells) == 0:
		return all[len(all)-1].Command
	case len(lo.UniqBy(withCells, func(shard *Results) string { return shard.Command })) > 1:
		return ""
	}
	return withCells[0].Command
}

// identity is equal for two cells of which the later replaces the earlier.
type identity struct {
	cellKey
	backend string
}

// anyBackend stands in an identity for all backends together.
const anyBackend = "*"

// rivals names the cells that displace this one if they got further.
func (c *Cell) rivals() identity {
	if c.Awaited {
		return identity{c.key(), c.Backend}
	}
	return identity{c.key(), anyBackend}
}

// cellKey is what a cell is about, whichever backend it used.
type cellKey struct {
	scenario, settings string
	kubernetes, keda   Version
}

func (c *Cell) key() cellKey {
	return cellKey{c.Scenario, c.Settings.String(), c.Kubernetes, c.KEDA}
}

// progress ranks how far a cell got. Of cells with one key, only those that got furthest are kept.
type progress int

const (
	// neverArrived is a cell that was only expected, and so names no patch.
	neverArrived progress = iota
	couldNotRun
	excluded
	ran
)

func (c *Cell) progress() progress {
	switch {
	case c.Outcome != NotRun:
		return ran
	case c.Verdict == VerdictOK:
		return excluded
	case !c.Kubernetes.hasPatch():
		return neverArrived
	}
	return couldNotRun
}
