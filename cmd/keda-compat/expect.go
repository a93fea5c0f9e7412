package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// expectFlags name the cells that a report should have, so that a dead job leaves no silent gap.
type expectFlags struct {
	kubernetes, keda []string
	scenarios        scenarioFlags
	matrixFile       string
}

func (f *expectFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.kubernetes, "expect-k8s", nil, "Kubernetes `versions` that should have results; missing cells are shown as not-run. May be repeated")
	flags.StringArrayVar(&f.keda, "expect-keda", nil, "the KEDA `versions` for each --expect-k8s, in order")
	flags.Var(&f.scenarios.patterns, "expect-scenario", "the scenarios that should have results (default all)")
	addMatrixFlag(cmd, &f.matrixFile)
}

func (f *expectFlags) given() bool { return len(f.kubernetes) > 0 }

func (f *expectFlags) validate() error {
	if len(f.keda) > len(f.kubernetes) || !f.given() && f.scenarios.patterns != "" {
		return errors.New("--expect-keda and --expect-scenario need an --expect-k8s to go with them")
	}
	return nil
}

// placeholders returns a not-run cell for each expected one. What has arrived tells the source,
// and so the patch that a minor of KEDA stands for.
func (f *expectFlags) placeholders(arrived *matrix.Results) (*matrix.Results, error) {
	fromPackages := slices.ContainsFunc(arrived.Cells, func(cell matrix.Cell) bool { return cell.Source == "packages" })
	m, matrixErr := matrix.Load(f.matrixFile)
	list, scenariosErr := f.scenarios.load()
	if err := errors.Join(matrixErr, scenariosErr); err != nil {
		return nil, err
	}
	results := &matrix.Results{FormatVersion: 1, Scenarios: map[string]matrix.Description{}, Windows: map[matrix.Version]matrix.Window{}}
	for i, kubernetes := range f.kubernetes {
		keda := ""
		if i < len(f.keda) {
			keda = f.keda[i]
		}
		pairs, err := m.Select(kubernetes, keda)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			if fromPackages {
				pair.KEDA.Version = cmp.Or(pair.KEDA.Packages, pair.KEDA.Version)
			}
			if pair.KEDA.Window != nil {
				results.Windows[pair.KEDA.Version] = *pair.KEDA.Window
			}
			for _, scenario := range list {
				scenarios.Describe(results, scenario)
				results.Cells = append(results.Cells, verdict.NeverArrived(scenario.Name, pair.Kubernetes.Minor, pair.KEDA.Version))
			}
		}
	}
	return results, nil
}
