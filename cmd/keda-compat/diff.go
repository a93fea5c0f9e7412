package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show the cells whose result changed; exit 1 if there are any",
		Long: `Show the cells whose result changed; exit 1 if there are any.

A change is another outcome, other replicas at some load, or a failure in another way.
OLD and NEW are results files or directories. Backend and patch version are ignored.
If no scenario has an answer on the same pair in both, it exits 3.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			before, beforeErr := readResults(cmd, paths[0])
			after, afterErr := readResults(cmd, paths[1])
			if err := errors.Join(beforeErr, afterErr); err != nil {
				return err
			}
			diff := verdict.Diff(before, after)
			return exitWith(diff.ExitStatus(), report.RenderDiff(cmd.OutOrStdout(), diff))
		},
	}
}
