package main

import (
	"errors"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/internal/selection"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// listFlag is a comma-separated flag. Giving it twice adds to it, so that no value is dropped.
type listFlag string

func (l *listFlag) String() string { return string(*l) }
func (l *listFlag) Type() string   { return "list" }

func (l *listFlag) Set(value string) error {
	if *l != "" {
		*l += ","
	}
	*l += listFlag(value)
	return nil
}

// versionFlags choose pairs.
type versionFlags struct {
	kubernetes, keda, exact listFlag
	matrixFile              string
}

func (f *versionFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&f.kubernetes, "k8s", "Kubernetes versions: 1.26, 1.26.15, 1.21-1.30, newest or all (default newest)")
	cmd.Flags().Var(&f.keda, "keda", "KEDA versions, likewise, or the path of a checkout (default: the newest that documents each Kubernetes version)")
	cmd.Flags().Var(&f.exact, "pair", "exactly these pairs of Kubernetes and KEDA, such as 1.30/2.12,1.33/2.20")
	addMatrixFlag(cmd, &f.matrixFile)
}

func addMatrixFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "matrix", "", "a matrix.yaml to use instead of the built-in one")
}

// pairs also says which pair it takes if the user named no Kubernetes version.
func (f *versionFlags) pairs(cmd *cobra.Command) (*matrix.Matrix, []matrix.Pair, error) {
	m, err := matrix.Load(f.matrixFile)
	if err != nil {
		return nil, nil, err
	}
	if f.exact != "" {
		pairs, err := f.exactPairs(cmd, m)
		return m, pairs, err
	}
	pairs, err := m.Select(string(f.kubernetes), string(f.keda))
	switch {
	case err != nil || f.kubernetes != "":
	case f.keda == "":
		cmd.PrintErrf("versions: Kubernetes %s, the matrix's newest, with KEDA %s (change it with --k8s and --keda)\n", pairs[0].Kubernetes.Minor, pairs[0].KEDA.Version)
	default:
		cmd.PrintErrf("versions: Kubernetes %s, the matrix's newest (change it with --k8s)\n", pairs[0].Kubernetes.Minor)
	}
	for _, notice := range selection.Notices(m, string(f.keda), pairs) {
		cmd.PrintErrln(notice)
	}
	return m, pairs, err
}

func (f *versionFlags) exactPairs(cmd *cobra.Command, m *matrix.Matrix) (pairs []matrix.Pair, err error) {
	if f.kubernetes != "" || f.keda != "" {
		return nil, errors.New("--pair names both versions; leave out --k8s and --keda")
	}
	names := strings.Fields(strings.ReplaceAll(string(f.exact), ",", " "))
	if len(names) == 0 {
		return nil, errors.New("--pair names no pair; write it as in 1.30/2.17")
	}
	for _, name := range names {
		pair, err := route.End(m, "--pair", name)
		if err != nil {
			return nil, err
		}
		_, keda, _ := strings.Cut(name, "/")
		for _, notice := range selection.Notices(m, keda, []matrix.Pair{pair}) {
			cmd.PrintErrln(notice)
		}
		pairs = append(pairs, pair)
	}
	return lo.UniqBy(pairs, matrix.Pair.String), nil
}

// scenarioFlags choose scenarios.
type scenarioFlags struct {
	patterns listFlag
	dirs     []string
}

func (f *scenarioFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&f.patterns, "scenario", "scenario names and globs (default all)")
	cmd.Flags().StringArrayVar(&f.dirs, "scenarios", nil, "a `directory` of your own scenario files, added to the built-in ones")
}

func (f *scenarioFlags) load() ([]*scenarios.Scenario, error) {
	all, err := scenarios.Load(f.dirs...)
	if err != nil {
		return nil, err
	}
	return scenarios.Select(all, string(f.patterns))
}

func addSourceFlag(cmd *cobra.Command, options *e2e.Options) {
	cmd.Flags().StringVar(&options.Source, "source", "auto", "where the programs come from: auto, release or packages")
}

func addBackendFlags(cmd *cobra.Command, options *e2e.Options) {
	cmd.Flags().StringVar(&options.Backend, "backend", "auto", "how clusters run: auto, kind or process")
	addSourceFlag(cmd, options)
}

func addOutFlag(cmd *cobra.Command, options *e2e.Options) {
	cmd.Flags().StringVar(&options.Out, "out", "keda-compat-results", "the `directory` for results.json, report.md and logs")
}

func addSettingsFlags(cmd *cobra.Command, options *e2e.Options) {
	settings := new(matrix.Settings)
	flags := cmd.Flags()
	options.Settings = settings
	flags.BoolVar(&settings.NoWebhooks, "no-webhooks", false, "run KEDA without its admission webhooks")
	flags.StringArrayVar(&settings.OperatorEnv, "operator-env", nil, "a variable for KEDA's operator, as `NAME=VALUE`. May be repeated")
	flags.StringArrayVar(&settings.OperatorFlags, "operator-flag", nil, "a `flag` for KEDA's operator, as in --operator-flag=--name=value. May be repeated")
	flags.StringArrayVar(&settings.ScalableResources, "scalable-resource", nil, "let KEDA scale only Deployments, StatefulSets and this `GROUP/RESOURCE`, or none. May be repeated")
}

func addRunFlags(cmd *cobra.Command, options *e2e.Options) {
	addSettingsFlags(cmd, options)
	addBackendFlags(cmd, options)
	addOutFlag(cmd, options)
	flags := cmd.Flags()
	flags.IntVar(&options.Jobs, "jobs", 0, "pairs to run at once (default: what the machine can carry)")
	flags.IntVar(&options.Repeat, "repeat", 1, "run each pair this often, and mark cells that disagree as flaky")
	flags.BoolVar(&options.Resume, "resume", false, "keep the results in --out, and run only what is missing, inconclusive or changed")
	flags.BoolVar(&options.Keep, "keep", false, "leave the cluster up, and print its kubeconfig")
	flags.BoolVar(&options.Serial, "serial", false, "try one thing at a time on each cluster, not all side by side")
}
