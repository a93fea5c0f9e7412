package subject

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/scenariofile"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const savedHeader = "# Saved by keda-compat check, with secrets disguised. Before you share it, read it for names\n" +
	"# and addresses that are private, and add a source, a cause and a workaround.\n"

// Save writes the subject into dir as a scenario file, always in disguise, in which the findings among
// the subject's cells are known issues. A different file of the same name is left alone.
func (s Subject) Save(dir string, cells []matrix.Cell) (path string, err error) {
	scenario := *s.Scenario
	scenario.Steps = slices.Clone(s.Disguised)
	// check refuses an unknown field by itself. A scenario must ask the API server to.
	isRefused := slices.ContainsFunc(cells, func(cell matrix.Cell) bool { return strings.Contains(cell.Message, verdict.UnknownField) })
	for i, step := range scenario.Steps {
		scenario.Steps[i].Strict = isRefused && step.Apply.APIVersion == keda.APIVersion
	}
	if strings.Contains(scenario.Subject, "${") {
		return "", fmt.Errorf("saving %s: a scenario cannot hold an object with ${ in its name", scenario.Name)
	}
	return scenariofile.Save(dir, savedHeader, scenariofile.WithKnown(scenario, cells))
}
