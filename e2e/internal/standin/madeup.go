package standin

import (
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// MadeUp is a scenario's steps with values in place of those that the input lacks. They lead only to stand-ins.
type MadeUp struct {
	Steps []scenarios.Step
	// Supplied names each value, and Kinds says of what kinds they are.
	Supplied []string
	Kinds    []matrix.MadeUp
}
