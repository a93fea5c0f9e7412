package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/matrix"
)

func checkCommand() *cobra.Command {
	var (
		versions  versionFlags
		output    outputFlags
		options   e2e.Options
		manifests e2e.Manifests
		failOn    listFlag
		baseline  string
	)
	cmd := &cobra.Command{
		Use:   "check FILE|DIR|-...",
		Short: "Try your own ScaledObjects and ScaledJobs on pairs of Kubernetes and KEDA",
		Example: `  keda-compat check k8s/ --k8s 1.30 --keda 2.17
  helm template ./chart | keda-compat check - --k8s 1.26-1.30`,
		Args: needManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, pairs, err := versions.pairs(cmd)
			if err := errors.Join(err, output.validate(resultsIn(options.Out), baseline)); err != nil {
				return err
			}
			if cmd.Flags().Changed("baseline") {
				options.Baseline, err = readBaseline(cmd, baseline, options.Out)
				if err != nil {
					return fmt.Errorf("--baseline: %w", err)
				}
			}
			options.Matrix, options.Progress = m, cmd.ErrOrStderr()
			manifests.Paths, manifests.Stdin = paths, interruptible(cmd.Context(), cmd.InOrStdin())
			manifests.FailOn = strings.Fields(strings.ReplaceAll(string(failOn), ",", " "))
			results, status, err := e2e.Check(cmd.Context(), options, pairs, manifests)
			if results == nil {
				output.annotateFault(cmd, err)
				return exitWith(0, err)
			}
			return exitWith(status, output.renderRun(cmd, results, options.Out, err))
		},
	}
	versions.add(cmd)
	output.add(cmd)
	addRunFlags(cmd, &options)
	addManifestFlags(cmd, &manifests)
	cmd.Flags().Var(&failOn, "fail-on", "the outcomes and warnings that fail the check (default: every problem, and inconclusive)")
	cmd.Flags().StringVar(&baseline, "baseline", "", "the `results` of an earlier check; its problems are accepted, and only new ones fail")
	cmd.Flags().StringVar(&manifests.SaveScenario, "save-scenario", "", "write each finding into this `directory` as a scenario file")
	return cmd
}

func readBaseline(cmd *cobra.Command, path, out string) (*matrix.Results, error) {
	files, err := findResults(cmd, []string{path}, false)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(file string) bool { return sameFile(file, resultsIn(out)) }) {
		return nil, fmt.Errorf("this run would replace %s, and the next would accept whatever it found; copy that file elsewhere, or choose another --out", resultsIn(out))
	}
	return mergeFiles(files)
}
