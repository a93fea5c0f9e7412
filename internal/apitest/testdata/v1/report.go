package v1

import (
	"io"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

var _ func() []string = report.Formats
var _ func(io.Writer, string, *matrix.Results, bool) error = report.Render
var _ func(io.Writer, matrix.Changes) error = report.RenderChanges
