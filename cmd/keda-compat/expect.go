package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// expectFlags name the cells that a report should have, so that a dead job leaves no silent gap.
type expectFlags struct {
	kubernetes, keda, backends []string
	scenarios                  scenarioFlags
	matrixFile                 string
}

// These are the values of --expect-backend. With the first, a result from any backend will do.
const (
	autoBackend    = "auto"
	kindBackend    = "kind"
	processBackend = "process"
)

// expectedPair is a pair that should have results. Its backend is empty if any will do.
type expectedPair struct {
	matrix.Pair
	backend string
}

// place is where the result of one scenario on one backend belongs.
type place struct {
	scenario, backend string
	minor, keda       matrix.Version
}

func placeOf(cell matrix.Cell) place {
	return place{cell.Scenario, cell.Backend, cell.Kubernetes.Minor(), cell.KEDA}
}

func (f *expectFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.kubernetes, "expect-k8s", nil, "Kubernetes `versions` that should have results; missing cells are shown as not-run. May be repeated")
	flags.StringArrayVar(&f.keda, "expect-keda", nil, "the KEDA `versions` for each --expect-k8s, in order")
	flags.StringArrayVar(&f.backends, "expect-backend", nil, "the `backend` for each --expect-k8s, in order: kind, process, or auto for any (default auto)")
	flags.Var(&f.scenarios.patterns, "expect-scenario", "the scenarios that should have results (default all)")
	addMatrixFlag(cmd, &f.matrixFile)
}

func (f *expectFlags) given() bool { return len(f.kubernetes) > 0 }

func (f *expectFlags) validate() error {
	if max(len(f.keda), len(f.backends)) > len(f.kubernetes) || !f.given() && f.scenarios.patterns != "" {
		return errors.New("--expect-backend, --expect-keda and --expect-scenario need an --expect-k8s to go with them")
	}
	for _, backend := range f.backends {
		if !slices.Contains([]string{autoBackend, kindBackend, processBackend}, backend) {
			return fmt.Errorf("unknown backend %q in --expect-backend; choose auto, kind or process", backend)
		}
	}
	return nil
}

// mergeWithMissingCells merges files, and adds a cell for each expected result that they lack.
func (f *expectFlags) mergeWithMissingCells(files []string) (*matrix.Results, error) {
	// The files stay apart until the end, because merging drops the cells in which one backend
	// says why it did not run what another did.
	arrived, err := readFiles(files)
	if err != nil {
		return nil, err
	}
	// What has arrived tells the source, and so the patch that a minor of KEDA stands for.
	expected, err := f.placeholders(slices.ContainsFunc(arrived, isFromPackages))
	if err != nil {
		return nil, err
	}
	all := append([]*matrix.Results{expected}, arrived...)
	places := lo.KeyBy(expected.Cells, placeOf)
	for _, results := range all {
		for i, cell := range results.Cells {
			if cell.Backend != "" && lo.HasKey(places, placeOf(cell)) {
				verdict.Await(&results.Cells[i], cell.Backend == processBackend)
			}
		}
	}
	// Merging drops each placeholder for which a real cell has arrived.
	return matrix.Merge(all...), nil
}

func isFromPackages(results *matrix.Results) bool {
	return slices.ContainsFunc(results.Cells, func(cell matrix.Cell) bool { return cell.Source == "packages" })
}

// placeholders has a not-run cell for each expected result.
func (f *expectFlags) placeholders(fromPackages bool) (*matrix.Results, error) {
	pairs, pairsErr := f.pairs()
	list, scenariosErr := f.scenarios.load()
	if err := errors.Join(pairsErr, scenariosErr); err != nil {
		return nil, err
	}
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
			cell := verdict.NeverArrived(scenario.Name, pair.Kubernetes.Minor, keda)
			cell.Backend = pair.backend
			expected.Cells = append(expected.Cells, cell)
		}
	}
	return expected, nil
}

// pairs gives the default KEDA to an --expect-k8s that has no --expect-keda of its own.
func (f *expectFlags) pairs() ([]expectedPair, error) {
	m, err := matrix.Load(f.matrixFile)
	if err != nil {
		return nil, err
	}
	var all []expectedPair
	for i, kubernetes := range f.kubernetes {
		pairs, err := m.Select(kubernetes, lo.NthOrEmpty(f.keda, i))
		if err != nil {
			return nil, err
		}
		backend := lo.NthOrEmpty(f.backends, i)
		if backend == autoBackend {
			backend = ""
		}
		for _, pair := range pairs {
			all = append(all, expectedPair{pair, backend})
		}
	}
	return all, nil
}
