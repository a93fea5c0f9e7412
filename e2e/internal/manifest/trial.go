// Package manifest reads a user's own manifests and turns each ScaledObject and ScaledJob into a
// self-contained scenario.
package manifest

import (
	"errors"
	"io"

	"github.com/keda-compat/keda-compat/e2e/internal/redact"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Trial is one of the user's objects with all that KEDA consults for it.
type Trial struct {
	Scenario *scenarios.Scenario
	// Namespace is the user's; the scenario's objects name none.
	Namespace string
	// Origin is the object's file and line.
	Origin string
	// Supplied says what was made up because the input lacks it.
	Supplied []string
	// Missing names the credentials that the input lacks, for outside.LacksCredential.
	Missing []string
}

// Input is the manifests that were read.
type Input struct {
	trials   []Trial
	redactor *redact.Redactor
}

// Read reads files, directories and, for "-", stdin.
func Read(paths []string, stdin io.Reader) (*Input, error) { return nil, errors.ErrUnsupported }

// Trials returns one trial for each ScaledObject and ScaledJob.
func (in *Input) Trials() []Trial { return in.trials }

// Redactor hides the input's secrets.
func (in *Input) Redactor() *redact.Redactor { return in.redactor }

// Save writes the trial into dir as a scenario file that expects the findings among its cells.
func (t Trial) Save(dir string, cells []matrix.Cell, r *redact.Redactor) (path string, err error) {
	return "", errors.ErrUnsupported
}
