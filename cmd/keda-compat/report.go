package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func reportCommand() *cobra.Command {
	var (
		output   outputFlags
		expected expectFlags
		strict   bool
		upgrade  report.Upgrade
	)
	cmd := &cobra.Command{
		Use:   "report [RESULTS...]",
		Short: "Merge results and render them; without arguments, show the published run",
		Long: `Merge results and render them; without arguments, show the published run.

RESULTS are results files, or directories that are searched for results.json.

With --from and --to it says what that upgrade breaks and fixes, and exits 3 if the results
have not tested one of the two pairs.`,
		Example: `  keda-compat report --format html -o report.html
  keda-compat report --from 1.24/2.10 --to 1.30/2.17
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
			switch {
			case expected.given():
				results, err = expected.mergeWithMissingCells(files)
			case len(paths) == 0:
				results, err = matrix.Published()
			default:
				results, err = mergeFiles(files)
			}
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("from") {
				return reportUpgrade(cmd, output, upgrade, expected.matrixFile, files, results)
			}
			err = output.render(cmd, results)
			switch {
			case !strict:
				return exitWith(0, err)
			case len(results.Cells) == 0:
				return exitWith(verdict.ExitInconclusive, errors.Join(err, errors.New("--strict does not pass results that hold no cells")))
			}
			return exitWith(verdict.ExitStatus(results), err)
		},
	}
	output.add(cmd)
	expected.add(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit as run would: 1 if anything is unexpected, 3 if anything is inconclusive or did not run, or there are no cells")
	cmd.Flags().StringVar(&upgrade.From, "from", "", "show the upgrade from this `pair`, such as 1.24/2.10")
	cmd.Flags().StringVar(&upgrade.To, "to", "", "show the upgrade to this `pair`, such as 1.30/2.17")
	cmd.MarkFlagsRequiredTogether("from", "to")
	cmd.MarkFlagsMutuallyExclusive("from", "strict")
	return cmd
}

func reportUpgrade(cmd *cobra.Command, output outputFlags, upgrade report.Upgrade, matrixFile string, files []string, results *matrix.Results) (err error) {
	// This JSON is no results file, so it must not replace one.
	if err := output.sparesAll(files); err != nil {
		return err
	}
	upgrade.Matrix, err = matrix.Load(matrixFile)
	if err != nil {
		return err
	}
	var tested bool
	err = output.write(cmd, func(w io.Writer, colour bool) (err error) {
		tested, err = upgrade.Render(w, output.format, results, colour)
		return err
	})
	if err == nil && !tested {
		return exitWith(verdict.ExitInconclusive, nil)
	}
	return err
}
