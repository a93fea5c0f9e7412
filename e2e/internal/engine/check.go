package engine

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process"
	"github.com/keda-compat/keda-compat/e2e/internal/manifest"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/internal/rehearsal"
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
}

// Checklist is a user's manifests, read and ready to try.
type Checklist struct {
	request  Manifests
	input    *manifest.Input
	trials   []manifest.Trial
	builtIns []*scenarios.Scenario
}

// ReadChecklist reads the manifests, before anything is chosen or started.
func ReadChecklist(request Manifests) (list *Checklist, err error) {
	list = &Checklist{request: request}
	var choices []string
	for _, outcome := range append(matrix.Findings(), matrix.Inconclusive) {
		choices = append(choices, string(outcome))
	}
	for _, warning := range matrix.Warnings() {
		choices = append(choices, string(warning))
	}
	for _, word := range request.FailOn {
		if !slices.Contains(choices, word) {
			return nil, badInput("--fail-on does not know %q; choose from %s", word, strings.Join(choices, ", "))
		}
	}
	if list.input, err = manifest.Read(request.Paths, request.Stdin); err != nil {
		return nil, inputError{err}
	}
	list.trials = list.input.Trials()
	list.builtIns, err = scenarios.Load()
	return list, err
}

// prepare sets the engine up for a user's objects, and returns them as trials with their empty results.
func (e *Engine) prepare(list *Checklist) ([]*trial, *matrix.Results, error) {
	e.redactor, e.network = list.input.Redactor(), cluster.Isolated
	if list.request.AllowNetwork {
		e.network = cluster.Open
		e.say("notice: with --allow-network, KEDA connects to the servers that the manifests name")
	}
	if e.Backend == Process {
		if err := process.CanIsolate(); err != nil && !list.request.AllowNetwork {
			return nil, nil, fmt.Errorf("KEDA cannot be kept from the servers that the manifests name: %w. Use --backend kind, or --allow-network to let it reach them", err)
		}
		if _, err := os.Stat(process.TimeZones); err != nil {
			return nil, nil, fmt.Errorf("cron triggers need time zones; install the tzdata package: %w", err)
		}
	}
	results := &matrix.Results{Command: "check", Scenarios: map[string]matrix.Description{}}
	var trials []*trial
	for i, t := range list.trials {
		trials = append(trials, &trial{scenario: t.Scenario, namespace: fmt.Sprintf("check-%d-ns", i), shownAs: t.Namespace,
			missingCredentials: t.Missing, judge: func(cell *matrix.Cell) { list.judge(t, cell) }})
	}
	for _, scenario := range list.builtIns {
		results.Scenarios[scenario.Name] = scenario.Description()
	}
	return trials, results, nil
}

// Check tries a user's objects on pairs, and returns the exit status that they earn.
func (e *Engine) Check(ctx context.Context, pairs []matrix.Pair, list *Checklist) (*matrix.Results, int, error) {
	trials, results, err := e.prepare(list)
	if err != nil {
		return nil, 0, err
	}
	if results, err = e.run(ctx, pairs, trials, results); err != nil {
		return results, 0, err
	}
	return results, list.exitCode(results.Cells), e.saveScenarios(list, results.Cells)
}

func (c *Checklist) judge(t manifest.Trial, cell *matrix.Cell) {
	cell.Origin, cell.Supplied, cell.Expected, cell.Resembles = t.Origin, t.Supplied, t.Scenario.Want, c.resemblance(*cell)
	// Old releases keep the HPA of a paused object, and pin it.
	sound := cell.Outcome == t.Scenario.Want || cell.Outcome == matrix.Created
	failOn := c.request.FailOn
	switch {
	case slices.ContainsFunc(cell.Warnings, func(w matrix.Warning) bool { return slices.Contains(failOn, string(w)) }):
		cell.Verdict = matrix.VerdictUnexpected
	case !isFinding(cell.Outcome):
		cell.Verdict = matrix.VerdictInconclusive
	case slices.Contains(failOn, string(cell.Outcome)) || !sound && len(failOn) == 0:
		cell.Verdict = matrix.VerdictUnexpected
	case sound:
		cell.Verdict = matrix.VerdictOK
	default:
		cell.Verdict = matrix.VerdictKnownIssue
	}
}

// resemblance names the built-in scenario with the longest symptom that the cell shows. The
// outcome's own words come before those of warnings.
func (c *Checklist) resemblance(cell matrix.Cell) string {
	var texts []string
	if isFinding(cell.Outcome) {
		texts = append(texts, cell.Message)
	}
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning != "" && (cell.Outcome == matrix.Created || cell.Outcome == matrix.NoHPA) {
			texts = append(texts, quote.Text)
		}
	}
	for _, text := range texts {
		name, longest := "", 0
		for _, scenario := range c.builtIns {
			for _, symptom := range scenario.Symptoms {
				if len(symptom) > longest && strings.Contains(text, symptom) {
					name, longest = scenario.Name, len(symptom)
				}
			}
		}
		if name != "" {
			return name
		}
	}
	return ""
}

// exitCode lets --fail-on pass over an object that lacks only a server or a credential.
// It never passes over a cluster that failed.
func (c *Checklist) exitCode(cells []matrix.Cell) int {
	lenient := len(c.request.FailOn) > 0 && !slices.Contains(c.request.FailOn, string(matrix.Inconclusive))
	counted := slices.DeleteFunc(slices.Clone(cells), func(cell matrix.Cell) bool {
		return lenient && cell.Verdict == matrix.VerdictInconclusive && observe.LacksOnlyOutside(cell)
	})
	return (&matrix.Results{Cells: counted}).ExitCode()
}

func (e *Engine) saveScenarios(list *Checklist, cells []matrix.Cell) error {
	if list.request.SaveScenario == "" {
		return nil
	}
	findings := map[string][]matrix.Cell{}
	for _, cell := range cells {
		if rehearsal.IsBroken(cell) && cell.Outcome != matrix.Incompatible {
			findings[cell.Scenario] = append(findings[cell.Scenario], cell)
		}
	}
	if len(findings) == 0 {
		e.say("there is no finding to save as a scenario")
	}
	for _, t := range list.trials {
		if cells := findings[t.Scenario.Name]; cells != nil {
			path, err := t.Save(list.request.SaveScenario, cells, e.redactor)
			if err != nil {
				return err
			}
			e.say("saved %s as the scenario %s", t.Scenario.Name, path)
		}
	}
	return nil
}
