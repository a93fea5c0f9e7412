package cluster

import (
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/matrix"
)

// KeyCheckVariable, set to KeyCheckValue, has the operator log each trigger key that it did not parse.
const (
	KeyCheckVariable = "KEDA_CHECK_UNEXPECTED_SCALERS_PARAMS"
	KeyCheckValue    = "enabled"
)

// ChecksKeys reports whether a component gets that variable. 2.18 and 2.19 know it too, but there
// the check's Events count towards a limit for each object, and could crowd out a ScaledJob's failures.
func ChecksKeys(component artifact.Component, keda matrix.Version) bool {
	return component == artifact.Operator && matrix.Range(">=2.20").Contains(keda)
}
