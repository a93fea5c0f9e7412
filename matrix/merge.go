package matrix

import (
	"maps"
	"slices"
)

// Merge joins the shards of a run, and leaves them as they were. A cell replaces an earlier one
// with the same scenario, Kubernetes version, KEDA version, backend and settings. A not-run cell is
// dropped if the same scenario, KEDA version and settings have a better answer on that Kubernetes version.
func Merge(all ...*Results) *Results {
	all = slices.DeleteFunc(slices.Clone(all), func(shard *Results) bool { return shard == nil })
	merged := &Results{
		FormatVersion: resultsFormat,
		Command:       sharedCommand(all),
		Scenarios:     map[string]Description{},
		Problems:      map[string]Problem{},
		Windows:       map[Version]Window{},
		Schemas:       map[Version]Schema{},
		Cells:         []Cell{},
	}
	best := map[question]answer{}
	for _, shard := range all {
		maps.Copy(merged.Scenarios, shard.Scenarios)
		maps.Copy(merged.Problems, shard.Problems)
		maps.Copy(merged.Windows, shard.Windows)
		maps.Copy(merged.Schemas, shard.Schemas)
		for _, cell := range shard.Cells {
			for _, asked := range []question{cell.question(), {scenario: cell.Scenario, kubernetes: cell.Kubernetes.Minor(), keda: cell.KEDA}} {
				best[asked] = max(best[asked], cell.answer())
			}
		}
	}

	latest := map[identity]map[string]Cell{}
	for _, shard := range all {
		// A ScaledObject and a ScaledJob of one check can share a name; their origins differ.
		byOrigin := map[identity]map[string]Cell{}
		for _, cell := range shard.Cells {
			if cell.answer() < best[cell.question()] {
				continue
			}
			id := identity{cell.question(), cell.Backend}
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
	command, decided := "", false
	for _, shard := range all {
		switch {
		case !decided:
			command, decided = shard.Command, len(shard.Cells) > 0
		case len(shard.Cells) > 0 && shard.Command != command:
			return ""
		}
	}
	return command
}

type identity struct {
	question
	backend string
}

// question is what a cell answers, whichever backend it used. Any patch and settings answer for
// the minor, but not for another patch or other settings that were asked for.
type question struct {
	scenario, settings string
	kubernetes, keda   Version
}

func (c *Cell) question() question {
	return question{c.Scenario, c.Settings.String(), c.Kubernetes, c.KEDA}
}

// answer ranks how much a cell says.
type answer int

const (
	// missing stands for a result that never arrived, and so names no patch.
	missing answer = iota
	couldNotRun
	excluded
	ran
)

func (c *Cell) answer() answer {
	switch {
	case c.Outcome != NotRun:
		return ran
	case c.Verdict == VerdictOK:
		return excluded
	case !c.Kubernetes.hasPatch():
		return missing
	}
	return couldNotRun
}
