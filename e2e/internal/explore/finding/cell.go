package finding

import (
	"strconv"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// changeBetween asks package verdict what differs between two observations of one case.
func changeBetween(before, after *Observation) verdict.Change {
	return verdict.Compare(before.forVerdict(), after.forVerdict(), "")
}

// forVerdict is the observation in the form that package verdict compares. It leaves out the warnings,
// since a field that is merely newer than a release is no finding here.
func (o *Observation) forVerdict() matrix.Cell {
	if !o.IsDecisive() {
		return matrix.Cell{Outcome: matrix.Inconclusive}
	}
	cell := o.Cell()
	if o.isFine() {
		cell.Verdict = matrix.VerdictOK
	}
	// A history has counts before its last manifest, so each is named by its distance from the end.
	for i, count := range o.Counts {
		if count != Unknown {
			cell.Scaling = append(cell.Scaling, matrix.LoadStep{Load: strconv.Itoa(len(o.Counts) - i), Replicas: int(count)})
		}
	}
	return cell
}
