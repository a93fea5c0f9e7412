package verdict

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// Caveat is something about a user's object that "ok" would hide.
type Caveat string

// Each reads after "it".
const (
	ScalesOtherwise Caveat = "scales differently"
	NeverRises      Caveat = "never scales up"
	UsesRemovedAPI  Caveat = "uses a removed API"
	HasOtherWarning Caveat = "has a warning"
	RanOnMadeUp     Caveat = "ran on a made-up target, host or credential"
)

// Caveats lists them all, the gravest first.
func Caveats() []Caveat {
	return []Caveat{ScalesOtherwise, NeverRises, UsesRemovedAPI, HasOtherWarning, RanOnMadeUp}
}

// HasCaveat is false for a cell with a problem, which says more than any caveat.
func HasCaveat(cell matrix.Cell, caveat Caveat) bool {
	switch {
	case !IsFine(cell) && !IsUnplayed(cell):
		return false
	case caveat == RanOnMadeUp:
		return len(cell.MadeUp) > 0
	}
	return slices.ContainsFunc(cell.Warnings, func(warning matrix.Warning) bool { return caveatOf(warning) == caveat })
}

func caveatOf(warning matrix.Warning) Caveat {
	switch warning {
	case matrix.ScalingDiffers, matrix.ScalingChanged:
		return ScalesOtherwise
	case matrix.NeverScalesUp:
		return NeverRises
	case matrix.RemovedAPI:
		return UsesRemovedAPI
	// The first changes nothing for the object, and the second is told as a trigger that was not read.
	case matrix.RedundantUpdate, matrix.BackendUnreachable:
		return ""
	}
	return HasOtherWarning
}
