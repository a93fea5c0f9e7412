// Package manifest reads a user's own manifests, and turns each ScaledObject and ScaledJob that
// they deploy into a self-contained scenario.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

// Request says what to read.
type Request struct {
	// Paths are files, directories, or "-" for Stdin.
	Paths   []string
	Stdin   io.Reader
	Secrets Secrets
	Helm    helm.Options
	// Variables holds each as NAME=VALUE.
	Variables []string
}

// Input is the manifests that were read.
type Input struct {
	subjects []Subject
	redactor *redact.Redactor

	// Untried holds what may deploy a ScaledObject or a ScaledJob, and cannot be tried.
	Untried []Untried
	// Outdated holds the objects whose apiVersion some release of Kubernetes removes.
	Outdated []Outdated
	// Installations holds the user's own KEDAs that have other settings than a release's.
	Installations []Installation
	// Account says what was not seen, what was left out and what was read, a line for each.
	Account []string
}

// Untried is an object, or a whole kustomization, chart or file, that gets no answer.
type Untried struct {
	Name, Origin, Why string
	label             label
}

// Subjects returns one subject for each ScaledObject and ScaledJob, in the input's order.
func (in *Input) Subjects() []Subject { return in.subjects }

// Redactor hides what the subjects hold for secrets. It is for output: decide nothing on its text.
func (in *Input) Redactor() *redact.Redactor { return in.redactor }

// reader turns paths into bundles.
type reader struct {
	Request
	budget
	variables variables
	// sourced is the budget of the files that builds are made from, whose values are not kept.
	sourced budget
	// sources holds the files that builds have asked for, by their real paths.
	sources map[string]*sourceFile
	leftOut leftOut
}

// Read reads files, directories and stdin. Every error is the input's fault.
func Read(request Request) (*Input, error) {
	given, err := parseVariables(request.Variables)
	if err != nil {
		return nil, err
	}
	r := &reader{Request: request, variables: variables{given: given, asked: map[string]bool{}}, sources: map[string]*sourceFile{}, leftOut: leftOut{}}
	bundles, err := r.readBundles()
	if err != nil {
		return nil, err
	}
	p := newPlanner(newInventory(bundles))
	if err := p.plan(); err != nil {
		return nil, err
	}
	input := &Input{subjects: p.subjects, Untried: p.untried, Outdated: p.outdated(), Installations: p.installations()}
	for _, b := range bundles {
		b.noteUnseen(r.leftOut)
		input.Untried = append(input.Untried, b.untried...)
	}
	r.leftOut.add("alternatives that go with no ScaledObject or ScaledJob", p.passedOver()...)
	for name := range given {
		if !r.variables.asked[name] {
			r.leftOut.add("--var that no manifest uses", name)
		}
	}
	if len(p.scalables) == 0 && !slices.ContainsFunc(input.Untried, Untried.isObject) {
		return nil, r.nothingToCheck(p.inventory)
	}
	input.name()
	input.Account = append(r.omissions(bundles), input.count(p.inventory))
	input.redactor = protect(input.subjects, p.uses(), request.Secrets)
	separateShared(input.subjects)
	// A KEDA with the real secrets may reach real servers, which must get nothing made up.
	if request.Secrets == DisguisedSecrets {
		for i := range input.subjects {
			input.subjects[i].MadeUp = makeUp(input.subjects[i])
		}
	}
	return input, nil
}

// name gives each future cell a name that no other has.
func (in *Input) name() {
	var labels []label
	var names []*string
	for _, subject := range in.subjects {
		labels, names = append(labels, subject.label), append(names, &subject.Scenario.Name)
	}
	for i, untried := range in.Untried {
		labels, names = append(labels, untried.label), append(names, &in.Untried[i].Name)
	}
	for i, outdated := range in.Outdated {
		labels, names = append(labels, outdated.label), append(names, &in.Outdated[i].Name)
	}
	for i, name := range namesOf(labels) {
		*names[i] = name
	}
}

func (r *reader) nothingToCheck(inv *inventory) error {
	names := slices.Clone(r.Paths)
	if i := slices.Index(names, "-"); i >= 0 {
		names[i] = stdinName
	}
	found := "no Kubernetes object; give manifests in YAML or JSON, a kustomization or a chart, or the output of `kubectl get scaledobjects -A -o yaml`"
	if count := len(inv.documents); count > 0 {
		found = fmt.Sprintf("no ScaledObject or ScaledJob among %d object(s); add the files that hold them, or the chart's values that turn them on", count)
	}
	if slices.ContainsFunc(inv.bundles, func(b *bundle) bool { return b.untried != nil }) {
		found = "no ScaledObject or ScaledJob could be read"
	}
	headline := plaintext.Line(fmt.Sprintf("%s: nothing to check: %s", strings.Join(names, ", "), found))
	return errors.New(strings.Join(append([]string{headline}, r.omissions(inv.bundles)...), "\n"))
}
