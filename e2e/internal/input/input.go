// Package input reads a user's own manifests, and turns each ScaledObject and ScaledJob that they
// deploy into a scenario that holds no secret. Its packages are the steps of that work:
//
//	files     finds and reads the files
//	document  parses them, and fills in variables
//	build     builds kustomizations, renders charts, and follows Flux and Argo CD
//	installation finds the user's own KEDA
//	subject   gathers each object to try with all that KEDA consults for it, and has slip find its mistakes
//	secrets   finds their secrets with redact, and replaces them with disguise
//	advice    finds what works, and yet is seldom meant
//	expect    reads the user's own tests
//	revision  lays out the base that a check is compared with
//	madeup    makes up the credentials that are missing
package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
	"github.com/keda-compat/keda-compat/e2e/internal/input/kubeapi"
	"github.com/keda-compat/keda-compat/e2e/internal/input/madeup"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// Request says what to read.
type Request struct {
	// Paths are files, directories, or "-" for Stdin.
	Paths   []string
	Stdin   io.Reader
	Secrets secrets.Mode
	Helm    helm.Options
	// Variables holds each as NAME=VALUE.
	Variables []string
	// Kubernetes holds the minors that charts are rendered for. Without any, helm chooses.
	Kubernetes []matrix.Version
	// OperatorEnv holds the variables, as NAME=VALUE, that the user's flags give KEDA.
	OperatorEnv []string
	// IgnoresOwnKEDA passes over any KEDA that the input deploys.
	IgnoresOwnKEDA bool
	// MayBeEmpty allows an input without any ScaledObject or ScaledJob.
	MayBeEmpty bool
	// Once, if set, lets another request read the same pipes.
	Once *files.Once
}

// Input is the manifests, as they are deployed on one Kubernetes.
type Input struct {
	subjects []subject.Subject
	redactor *redact.Redactor
	// others holds the same manifests on further minors, if charts may make them differ.
	others map[matrix.Version]*Input

	// Untried holds what may deploy a ScaledObject or a ScaledJob, and cannot be tried.
	Untried []build.Untried
	// Outdated holds the objects whose apiVersion some release of Kubernetes removes.
	Outdated []Outdated
	// Installations holds the user's own KEDAs.
	Installations []*installation.KEDA
	// Account says what was not seen, what was left out and what was read, a line for each.
	Account []string
}

// Empty returns an input without any object.
func Empty() *Input { return &Input{redactor: redact.ForSecrets(nil)} }

// Subjects returns one subject for each ScaledObject and ScaledJob, in the input's order.
func (in *Input) Subjects() []subject.Subject { return in.subjects }

// Redactor hides what the subjects hold for secrets. It is for output: decide nothing on its text.
func (in *Input) Redactor() *redact.Redactor { return in.redactor }

// On returns the manifests as they are deployed on one of the request's minors.
func (in *Input) On(minor matrix.Version) *Input { return cmp.Or(in.others[minor], in) }

// Read reads files, directories and standard input, for the request's first minor. Every error is the input's fault.
func Read(request Request) (*Input, error) {
	// Standard input and pipes can be read only once.
	once := cmp.Or(request.Once, files.NewOnce(request.Stdin))
	renderer, err := helm.NewRenderer(request.Helm, once)
	if err != nil {
		return nil, err
	}
	defer renderer.Close()
	r := reader{Request: request, renderer: renderer, once: once}
	first, hasCharts, err := r.read(lo.FirstOrEmpty(request.Kubernetes))
	if err != nil || !hasCharts {
		return first, err
	}
	first.others = map[matrix.Version]*Input{}
	for _, minor := range lo.Drop(lo.Uniq(request.Kubernetes), 1) {
		first.others[minor], _, err = r.read(minor)
		if err != nil {
			return nil, fmt.Errorf("for Kubernetes %s: %w", minor, err)
		}
	}
	return first, nil
}

// reader reads one request, perhaps several times.
type reader struct {
	Request
	renderer *helm.Renderer
	once     *files.Once
}

func (r reader) read(minor matrix.Version) (in *Input, hasCharts bool, err error) {
	variables, err := document.NewVariables(r.Variables)
	if err != nil {
		return nil, false, err
	}
	options := build.Options{Paths: r.Paths, Once: r.once, Helm: r.renderer, Variables: variables, LeftOut: files.LeftOut{}}
	if minor != "" {
		options.Cluster = helm.Cluster{Version: string(minor) + ".0", APIs: kubeapi.Served(minor)}
	}
	inv, err := build.All(options)
	// A message about the input may quote a field that a variable or a chart's value has filled.
	hide := givenSecrets(variables.Secrets, inv).String
	if err == nil {
		in, err = r.plan(inv, variables, options.LeftOut, hide)
	}
	if err != nil {
		return nil, false, hideInError(err, hide)
	}
	return in, inv.HasCharts, nil
}

// plan makes the subjects of the objects that were built.
func (r reader) plan(inv *build.Inventory, variables document.Variables, left files.LeftOut, hide func(string) string) (*Input, error) {
	options := subject.Options{Secrets: variables.Secrets, OperatorEnv: r.OperatorEnv}
	if !r.IgnoresOwnKEDA {
		options.Installations = installation.In(inv, hide)
	}
	plan, err := subject.NewPlan(inv, options)
	if err != nil {
		return nil, err
	}
	left.Add("alternatives that go with no ScaledObject or ScaledJob", plan.PassedOver...)
	left.Add("--var that no manifest uses", lo.Keys(lo.OmitByKeys(variables.Given, lo.Keys(variables.Asked)))...)

	in := &Input{subjects: plan.Subjects, Untried: plan.Untried, Outdated: outdatedIn(inv), Installations: options.Installations}
	for _, b := range inv.Bundles {
		in.Untried = append(in.Untried, b.Untried...)
	}
	for i, untried := range in.Untried {
		in.Untried[i].Why = hide(untried.Why)
	}
	in.Account = omissions(inv, left, hide)
	if !r.MayBeEmpty && len(inv.Scalables) == 0 && lo.EveryBy(in.Untried, func(u build.Untried) bool { return u.IsBundle }) {
		return nil, in.nothingToCheck(r.Paths, inv)
	}
	in.Account = append(in.Account, in.totals(inv))
	in.nameCells()

	in.redactor = secrets.Protect(in.subjects, variables.Secrets, r.Secrets)
	subject.SeparateShared(in.subjects)
	// A KEDA with the real secrets may reach real servers, which must get nothing made up.
	if r.Secrets == secrets.Disguised {
		for i, s := range in.subjects {
			in.subjects[i].MadeUp = madeup.Fill(s)
		}
	}
	return in, nil
}

// givenSecrets hides the secrets that came from outside the manifests. A value that is an object's
// name, as that of DB_SECRET may be, is no secret. inv is nil if the input could not be read.
func givenSecrets(given document.Secrets, inv *build.Inventory) *redact.Redactor {
	names := lo.Map(lo.FromPtr(inv).Objects, func(o *build.Object, _ int) string { return o.Name })
	return redact.ForSecrets(lo.Without(lo.Flatten(lo.Values(given)), names...))
}

// hideInError keeps an error's file and line, from which CI's annotations are made.
func hideInError(err error, hide func(string) string) error {
	if fault, hasPlace := errors.AsType[*yamlfile.Error](err); hasPlace {
		fault.Message = hide(fault.Message)
	}
	return err
}

// nameCells gives each future cell a name that no other has.
func (in *Input) nameCells() {
	var labels []build.Label
	var names []*string
	add := func(label build.Label, name *string) {
		labels = append(labels, label)
		names = append(names, name)
	}
	for _, s := range in.subjects {
		add(s.Label, &s.Scenario.Name)
	}
	for i, untried := range in.Untried {
		add(untried.Label, &in.Untried[i].Name)
	}
	for i, outdated := range in.Outdated {
		add(outdated.label, &in.Outdated[i].Name)
	}
	for i, name := range build.UniqueNames(labels) {
		*names[i] = name
	}
}
