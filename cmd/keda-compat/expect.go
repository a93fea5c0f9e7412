package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/samber/lo"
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

// withMissingCells adds a cell for each expected result that has not arrived.
func (f *expectFlags) withMissingCells(arrived *matrix.Results) (*matrix.Results, error) {
	pairs, pairsErr := f.pairs()
	list, scenariosErr := f.scenarios.load()
	if err := errors.Join(pairsErr, scenariosErr); err != nil {
		return nil, err
	}
	// What has arrived tells the source, and so the patch that a minor of KEDA stands for.
	fromPackages := slices.ContainsFunc(arrived.Cells, func(cell matrix.Cell) bool { return cell.Source == "packages" })
	expected := &matrix.Results{Scenarios: map[string]matrix.Description{}, Windows: map[matrix.Version]matrix.Window{}}
	for _, scenario := range list {
		scenarios.Describe(expected, scenario)
	}
	for _, pair := range pairs {
		keda := pair.KEDA.Version
		if fromPackages {
			keda = cmp.Or(pair.KEDA.Packages, keda)
		}
		if pair.KEDA.Window != nil {
			expected.Windows[keda] = *pair.KEDA.Window
		}
		for _, scenario := range list {
			expected.Cells = append(expected.Cells, verdict.NeverArrived(scenario.Name, pair.Kubernetes.Minor, keda))
		}
	}
	// Merging drops each of these cells for which a real one has arrived.
	return matrix.Merge(expected, arrived), nil
}

// pairs gives the default KEDA to an --expect-k8s that has no --expect-keda of its own.
func (f *expectFlags) pairs() ([]matrix.Pair, error) {
	m, err := matrix.Load(f.matrixFile)
	if err != nil {
		return nil, err
	}
	var all []matrix.Pair
	for i, kubernetes := range f.kubernetes {
		pairs, err := m.Select(kubernetes, lo.NthOrEmpty(f.keda, i))
		if err != nil {
			return nil, err
		}
		all = append(all, pairs...)
	}
	return all, nil
}
