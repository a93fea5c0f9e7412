package engine

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/input"
	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	inputsubject "github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Manifests mirrors e2e.Manifests, which documents the fields.
type Manifests struct {
	Paths           []string
	Stdin           io.Reader
	AllowNetwork    bool
	FailOn          []string
	SaveScenario    string
	Load            string
	Values, Set     []string
	Variables       []string
	FetchCharts     bool
	KafkaPartitions []string
	IgnoreOwnKEDA   bool
	UsePinnedKEDA   bool
	Base, Expect    string
	Timeline        bool
}

// Input is a user's manifests, read and ready to try.
type Input struct {
	request    Manifests
	loads      []standin.Load
	partitions standin.Partitions
	gate       verdict.Gate
	// tests holds the user's own, by the name of their object.
	tests map[string][]matrix.Test
	// base is nil without --base.
	base *baseInput
	*input.Input
}

// ReadInput reads the manifests for the Kubernetes of some pairs, before anything is chosen or started.
func ReadInput(request Manifests, options Options, pairs []matrix.Pair) (*Input, error) {
	gate, err := verdict.NewGate(request.FailOn)
	if err != nil {
		return nil, inputError{err}
	}
	loads, err := standin.ParseLoads(cmp.Or(request.Load, standin.DefaultLoads))
	if err != nil {
		return nil, inputError{err}
	}
	partitions, err := standin.ParsePartitions(request.KafkaPartitions)
	if err != nil {
		return nil, inputError{err}
	}
	mode := secrets.Disguised
	if request.AllowNetwork {
		mode = secrets.Real
	}
	in := &Input{request: request, loads: loads, partitions: partitions, gate: gate}
	err = in.read(input.Request{
		Paths: request.Paths, Secrets: mode, Variables: request.Variables, Kubernetes: minorsOf(pairs), Once: files.NewOnce(request.Stdin),
		Helm:        helm.Options{Values: request.Values, Set: request.Set, Fetch: request.FetchCharts},
		OperatorEnv: lo.FromPtr(options.Settings).OperatorEnv, IgnoresOwnKEDA: request.IgnoreOwnKEDA,
	})
	if err != nil {
		return nil, inputError{err}
	}
	return in, nil
}

func (in *Input) read(request input.Request) (err error) {
	if len(in.loads) == 0 && (in.request.Expect != "" || in.request.Timeline) {
		return errors.New("--expect and --timeline need the load steps; leave out --load none")
	}
	// A change may remove the last object.
	request.MayBeEmpty = in.request.Base != ""
	in.Input, err = input.Read(request)
	if err == nil && in.request.Base != "" {
		err = in.readBase(request)
	}
	if err == nil && in.request.Expect != "" {
		err = in.readTests(request.Kubernetes)
	}
	return err
}

func minorsOf(pairs []matrix.Pair) []matrix.Version {
	return lo.Uniq(lo.Map(pairs, func(pair matrix.Pair, _ int) matrix.Version { return pair.Kubernetes.Minor }))
}

func (in *Input) network() cluster.Network {
	if in.request.AllowNetwork {
		return cluster.Open
	}
	return cluster.Isolated
}

// prepare sets the engine up for a user's objects on some pairs, and has it hide their secrets from now on.
func (e *Engine) prepare(in *Input, pairs []matrix.Pair) (err error) {
	e.redactor = redactors(lo.Uniq(lo.FlatMap(in.readingsOn(pairs), func(r reading, _ int) []redactor {
		return []redactor{r.Redactor(), cmp.Or(r.base, r.Input).Redactor()}
	})))
	e.network = in.network()
	e.loads = in.loads
	if e.network == cluster.Open {
		e.say("notice: with --allow-network, KEDA connects to the servers that the manifests name")
	}
	if err := e.backend.Supports(e.network); err != nil {
		return err
	}
	e.sayInstallations(in, pairs)
	e.builtIns, err = scenarios.Load()
	return err
}

// subjectsOf returns the objects to play of one reading of the input.
func (in *Input) subjectsOf(reading *input.Input) []*subject {
	return lo.Map(reading.Subjects(), func(object inputsubject.Subject, _ int) *subject {
		s := in.subjectOf(object)
		s.planLoads(followup.LoadsOfTriggers(s.Scenario), in.request.Timeline)
		return s
	})
}

func (in *Input) subjectOf(object inputsubject.Subject) *subject {
	scenario := testbed.Scenario{
		Scenario: object.Scenario, Namespace: object.Namespace, Missing: object.Missing, Contradictions: object.Contradictions,
		RefusesUnknownFields: true, Partitions: lo.Assign(standin.Partitions(object.KafkaPartitions), in.partitions),
	}
	return &subject{
		Object:          followup.Object{Scenario: scenario, MadeUp: object.MadeUp},
		ownKEDA:         object.KEDA,
		supplied:        object.Supplied,
		hasMadeUpTarget: object.HasMadeUpTarget,
		secretHosts:     object.SecretHosts,
		hasRealSecrets:  object.HasRealSecrets,
		advice:          slices.Concat(advice.On(scenario.ReadSubject()), object.Advice),
		tests:           in.tests[object.Scenario.Name],
		expect: func(cell *matrix.Cell) {
			cell.Origin = object.Origin
			cell.Expected = object.Scenario.Want
			in.gate.Decide(cell)
		},
	}
}

// saveScenarios does what --save-scenario asks. One finding that cannot be saved stops no other.
func (e *Engine) saveScenarios(in *Input, cells []matrix.Cell) error {
	if in.request.SaveScenario == "" {
		return nil
	}
	findings := map[string][]matrix.Cell{}
	for _, cell := range cells {
		// These two reasons are faults of the pair, which any object would show. A contradiction or a test lies in the input, and no scenario shows it.
		if reason := verdict.ReasonOf(cell); reason.IsBroken() && !reason.IsContradiction() && reason != verdict.Unmet && reason != verdict.APINotServed && reason != verdict.CrashedAtStart {
			findings[cell.Scenario] = append(findings[cell.Scenario], cell)
		}
	}
	if len(findings) == 0 {
		e.say("there is no finding to save as a scenario")
	}
	var failures []error
	for _, name := range slices.Sorted(maps.Keys(findings)) {
		reading := in.On(findings[name][0].Kubernetes.Minor())
		at := slices.IndexFunc(reading.Subjects(), func(object inputsubject.Subject) bool { return object.Scenario.Name == name })
		if at < 0 {
			continue
		}
		object := reading.Subjects()[at]
		path, err := object.Save(in.request.SaveScenario, findings[name])
		if err != nil {
			failures = append(failures, err)
			continue
		}
		e.say("saved %s as the scenario %s", plaintext.Line(object.Scenario.Name), path)
	}
	return errors.Join(failures...)
}
