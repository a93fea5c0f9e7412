package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show the cells whose outcome changed; exit 1 if there are any",
		Long: `Show the cells whose outcome changed; exit 1 if there are any.

OLD and NEW are results files or directories. Backend and patch version are ignored.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			before, beforeErr := readResults(paths[:1], false)
			after, afterErr := readResults(paths[1:], false)
			if err := errors.Join(beforeErr, afterErr); err != nil {
				return err
			}
			changes, status := matrix.Diff(before, after), 0
			if changes.Differ() {
				status = exitUnexpected
			}
			return exitWith(status, report.RenderChanges(cmd.OutOrStdout(), changes))
		},
	}
}
