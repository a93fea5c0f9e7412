package v1

import (
	"context"
	"io"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

var _ func(context.Context, e2e.Options, []matrix.Pair, e2e.Manifests) (*matrix.Results, int, error) = e2e.Check
var _ func(context.Context, bool, io.Writer) error = e2e.Clean
var _ = is[error](&e2e.ErrInput)
var _ func(context.Context, e2e.Options, []matrix.Pair) ([]error, error) = e2e.Fetch
var _ func(context.Context, e2e.Options, []matrix.Pair, []*scenarios.Scenario) (*matrix.Results, error) = e2e.Run
var _ func() = e2e.Supervise
var _ func(context.Context, e2e.Options, matrix.Pair, matrix.Pair, e2e.Manifests, io.Writer) (int, error) = e2e.Upgrade

// These structs can be compared.
var _ = []any{map[e2e.Options]bool{}}

func _(v e2e.Manifests) {
	_ = e2e.Manifests{
		Paths: is[[]string](&v.Paths), Stdin: is[io.Reader](&v.Stdin), AllowNetwork: is[bool](&v.AllowNetwork),
		FailOn: is[[]string](&v.FailOn), SaveScenario: is[string](&v.SaveScenario),
	}
}

func _(v e2e.Options) {
	_ = e2e.Options{
		Matrix: is[*matrix.Matrix](&v.Matrix), Backend: is[string](&v.Backend), Source: is[string](&v.Source),
		Out: is[string](&v.Out), Jobs: is[int](&v.Jobs), Repeat: is[int](&v.Repeat), Resume: is[bool](&v.Resume),
		Keep: is[bool](&v.Keep), Serial: is[bool](&v.Serial), Progress: is[io.Writer](&v.Progress),
	}
}
