package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/matrix"
)

func reportCommand() *cobra.Command {
	var (
		output   outputFlags
		expected expectFlags
		strict   bool
	)
	cmd := &cobra.Command{
		Use:   "report [RESULTS...]",
		Short: "Merge results and render them; without arguments, show the published run",
		Long: `Merge results and render them; without arguments, show the published run.

RESULTS are results files, or directories that are searched for results.json.`,
		Example: `  keda-compat report --format html -o report.html
  keda-compat report shard-1 shard-2 --format json -o results.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := expected.validate(); err != nil {
				return err
			}
			files, err := findResults(cmd, paths, expected.given())
			if err := errors.Join(err, output.validate(files...)); err != nil {
				return err
			}
			var results *matrix.Results
			if len(paths) == 0 && !expected.given() {
				results, err = matrix.Published()
			} else {
				results, err = mergeFiles(files)
			}
			if err != nil {
				return err
			}
			if expected.given() {
				missing, err := expected.placeholders(results)
				if err != nil {
					return err
				}
				results = matrix.Merge(missing, results)
			}
			err = output.render(cmd, results)
			switch {
			case !strict:
				return exitWith(0, err)
			case len(results.Cells) == 0:
				return exitWith(exitInconclusive, errors.Join(err, errors.New("--strict does not pass results that hold no cells")))
			}
			return exitWith(results.ExitCode(), err)
		},
	}
	output.add(cmd)
	expected.add(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit as run would: 1 if anything is unexpected, 3 if anything is inconclusive or did not run, or there are no cells")
	return cmd
}
