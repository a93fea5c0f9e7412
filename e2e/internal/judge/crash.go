package judge

import (
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// SameCrash reports whether two crashes are sightings of one. Before 2.9 the operator and the adapter
// run the same scalers, so either may be the first to meet a fault.
func SameCrash(a, b trace.Crash) bool {
	return verdict.Signature(verdict.Crashed, a.Words) == verdict.Signature(verdict.Crashed, b.Words)
}
