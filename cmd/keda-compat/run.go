package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

func runCommand() *cobra.Command {
	var (
		versions versionFlags
		chosen   scenarioFlags
		output   outputFlags
		options  e2e.Options
	)
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Play scenarios on pairs of Kubernetes and KEDA",
		Example: `  keda-compat run --k8s 1.26
  keda-compat run --k8s 1.21-1.30 --keda all --resume
  keda-compat run --k8s 1.30 --keda ../keda --scenario 'fallback-*'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, pairs, versionsErr := versions.pairs(cmd)
			list, scenariosErr := chosen.load()
			if err := errors.Join(versionsErr, scenariosErr, output.validate(resultsIn(options.Out))); err != nil {
				return err
			}
			options.Matrix = m
			options.Progress = cmd.ErrOrStderr()
			results, err := e2e.Run(cmd.Context(), options, pairs, list)
			if results == nil {
				return exitWith(0, err)
			}
			return exitWith(verdict.ExitStatus(results), output.renderRun(cmd, results, options.Out, err))
		},
	}
	versions.add(cmd)
	chosen.add(cmd)
	output.add(cmd)
	addRunFlags(cmd, &options)
	return cmd
}
