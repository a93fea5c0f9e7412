package engine

import (
	"cmp"
	"errors"
	"io"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/input"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Manifests mirrors e2e.Manifests, which documents the fields.
type Manifests struct {
	Paths        []string
	Stdin        io.Reader
	AllowNetwork bool
	FailOn       []string
	SaveScenario string
	Load         string
	Values, Set  []string
	Variables    []string
}

// Input is a user's manifests, read and ready to try.
type Input struct {
	request Manifests
	loads   []standin.Load
	gate    verdict.Gate
	*input.Input
}

// ReadInput reads the manifests, before anything is chosen or started.
func ReadInput(request Manifests) (*Input, error) {
	gate, err := verdict.NewGate(request.FailOn)
	if err != nil {
		return nil, inputError{err}
	}
	loads, err := standin.ParseLoads(cmp.Or(request.Load, standin.DefaultLoads))
	if err != nil {
		return nil, inputError{err}
	}
	mode := secrets.Disguised
	if request.AllowNetwork {
		mode = secrets.Real
	}
	builtIn, err := matrix.Load("")
	if err != nil {
		return nil, err
	}
	// A chart is rendered once for all pairs. On the newest Kubernetes it uses no API that has gone.
	newest := builtIn.Kubernetes[len(builtIn.Kubernetes)-1].Minor
	charts := helm.Options{Values: request.Values, Set: request.Set, Kubernetes: string(newest) + ".0"}
	in, err := input.Read(input.Request{Paths: request.Paths, Stdin: request.Stdin, Secrets: mode, Helm: charts, Variables: request.Variables})
	if err != nil {
		return nil, inputError{err}
	}
	return &Input{request: request, loads: loads, gate: gate, Input: in}, nil
}

func (in *Input) network() cluster.Network {
	if in.request.AllowNetwork {
		return cluster.Open
	}
	return cluster.Isolated
}

// prepare sets the engine up for a user's objects.
func (e *Engine) prepare(in *Input) (subjects []*subject, err error) {
	subjects = e.subjectsOf(in)
	if e.network == cluster.Open {
		e.say("notice: with --allow-network, KEDA connects to the servers that the manifests name")
	}
	if err := e.backend.Supports(e.network); err != nil {
		return nil, err
	}
	e.adviseSettings(in.Installations)
	e.builtIns, err = scenarios.Load()
	return subjects, err
}

// subjectsOf returns the objects to play, and has the engine hide their secrets from now on.
func (e *Engine) subjectsOf(in *Input) (subjects []*subject) {
	e.redactor = in.Redactor()
	e.network = in.network()
	e.loads = in.loads
	for _, object := range in.Subjects() {
		subjects = append(subjects, &subject{
			Object:         followup.Object{Scenario: testbed.Scenario{Scenario: object.Scenario, Namespace: object.Namespace, Missing: object.Missing}, MadeUp: object.MadeUp},
			supplied:       object.Supplied,
			hasRealSecrets: object.HasRealSecrets,
			expect: func(cell *matrix.Cell) {
				cell.Origin = object.Origin
				cell.Expected = object.Scenario.Want
				in.gate.Decide(cell)
			},
		})
	}
	return subjects
}

// saveScenarios does what --save-scenario asks. One finding that cannot be saved stops no other.
func (e *Engine) saveScenarios(in *Input, cells []matrix.Cell) error {
	if in.request.SaveScenario == "" {
		return nil
	}
	findings := map[string][]matrix.Cell{}
	for _, cell := range cells {
		// These two reasons are faults of the pair, which any object would show.
		if reason := verdict.ReasonOf(cell); reason.IsBroken() && reason != verdict.APINotServed && reason != verdict.CrashedAtStart {
			findings[cell.Scenario] = append(findings[cell.Scenario], cell)
		}
	}
	if len(findings) == 0 {
		e.say("there is no finding to save as a scenario")
	}
	var failures []error
	for _, object := range in.Subjects() {
		if findings[object.Scenario.Name] == nil {
			continue
		}
		path, err := object.Save(in.request.SaveScenario, findings[object.Scenario.Name])
		if err != nil {
			failures = append(failures, err)
			continue
		}
		e.say("saved %s as the scenario %s", plaintext.Line(object.Scenario.Name), path)
	}
	return errors.Join(failures...)
}
