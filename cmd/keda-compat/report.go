package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
			missing, err := expected.placeholders()
			if err := errors.Join(err, output.validate()); err != nil {
				return err
			}
			var results *matrix.Results
			if len(paths) == 0 && missing == nil {
				results, err = matrix.Published()
			} else {
				results, err = readResults(paths, missing != nil)
			}
			if err != nil {
				return err
			}
			if missing != nil {
				results = matrix.Merge(missing, results)
			}
			status := 0
			if strict {
				status = results.ExitCode()
			}
			return exitWith(status, output.render(cmd, results))
		},
	}
	output.add(cmd)
	expected.add(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit as run would: 1 if anything is unexpected, 3 if anything is inconclusive or did not run")
	return cmd
}

// readResults merges files, and the results.json files in and below directories.
func readResults(paths []string, mayBeEmpty bool) (*matrix.Results, error) {
	var all []*matrix.Results
	for _, path := range paths {
		files, err := resultsFiles(path)
		if err != nil && (!mayBeEmpty || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		if len(files) == 0 && !mayBeEmpty {
			return nil, fmt.Errorf("there is no results.json in or below %s; give the --out directory of a run", path)
		}
		for _, file := range files {
			results, err := matrix.ReadResults(file)
			if err != nil {
				return nil, err
			}
			all = append(all, results)
		}
	}
	return matrix.Merge(all...), nil
}

func resultsFiles(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "results.json" {
			files = append(files, filepath.Join(path, file))
		}
		return err
	})
	return files, err
}
