package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show the cells whose outcome changed; exit 1 if there are any",
		Long: `Show the cells whose outcome changed; exit 1 if there are any.

OLD and NEW are results files or directories. Backend and patch version are ignored.
If no scenario ran on the same pair in both, it exits 3.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			before, beforeErr := readResults(cmd, paths[0])
			after, afterErr := readResults(cmd, paths[1])
			if err := errors.Join(beforeErr, afterErr); err != nil {
				return err
			}
			changes, status := matrix.Diff(before, after), 0
			switch {
			case changes.Differ():
				status = verdict.ExitUnexpected
			case changes.Compared() == 0:
				status = verdict.ExitInconclusive
			}
			return exitWith(status, report.RenderChanges(cmd.OutOrStdout(), changes))
		},
	}
}
