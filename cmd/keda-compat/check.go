package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
)

func checkCommand() *cobra.Command {
	var (
		versions  versionFlags
		output    outputFlags
		options   e2e.Options
		manifests e2e.Manifests
		failOn    listFlag
	)
	cmd := &cobra.Command{
		Use:   "check FILE|DIR|-...",
		Short: "Try your own ScaledObjects and ScaledJobs on pairs of Kubernetes and KEDA",
		Example: `  keda-compat check k8s/ --k8s 1.30 --keda 2.17
  helm template ./chart | keda-compat check - --k8s 1.26-1.30`,
		Args: needManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, pairs, err := versions.pairs(cmd)
			if err := errors.Join(err, output.validate()); err != nil {
				return err
			}
			options.Matrix, options.Progress = m, cmd.ErrOrStderr()
			manifests.Paths, manifests.Stdin = paths, interruptible(cmd.Context(), cmd.InOrStdin())
			manifests.FailOn = strings.Fields(strings.ReplaceAll(string(failOn), ",", " "))
			results, status, err := e2e.Check(cmd.Context(), options, pairs, manifests)
			if results == nil {
				return exitWith(0, err)
			}
			return exitWith(status, errors.Join(err, output.renderRun(cmd, results, options.Out)))
		},
	}
	versions.add(cmd)
	output.add(cmd)
	addRunFlags(cmd, &options)
	addManifestFlags(cmd, &manifests)
	cmd.Flags().Var(&failOn, "fail-on", "the outcomes and warnings that fail the check (default: every problem, and inconclusive)")
	cmd.Flags().StringVar(&manifests.SaveScenario, "save-scenario", "", "write each finding into this `directory` as a scenario file")
	return cmd
}
