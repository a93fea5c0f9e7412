package main

import (
	"errors"
	"fmt"
	"path/filepath"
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
  keda-compat check . --base origin/main --pair 1.30/2.17,1.33/2.20
  helm template ./chart | keda-compat check - --k8s 1.26-1.30`,
		Args: needManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, pairs, err := versions.pairs(cmd)
			if err := errors.Join(err, output.validate(resultsIn(options.Out), baseline)); err != nil {
				return err
			}
			for _, name := range []string{"base", "expect"} {
				if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
					return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
				}
			}
			if cmd.Flags().Changed("baseline") {
				options.Baseline, err = readBaseline(cmd, baseline, resultsIn(options.Out), filepath.Join(options.Out, unfinishedName), output.file)
				if err != nil {
					return fmt.Errorf("--baseline: %w", err)
				}
			}
			options.Matrix = m
			options.Progress = cmd.ErrOrStderr()
			manifests.Paths = paths
			manifests.UsePinnedKEDA = versions.keda == "" && versions.exact == ""
			manifests.Stdin = interruptible(cmd.Context(), cmd.InOrStdin())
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
	cmd.Flags().Var(&failOn, "fail-on", "what fails the check: outcomes replace the default (every problem, and inconclusive), and warnings add to it")
	cmd.Flags().StringVar(&baseline, "baseline", "", "the `results` of an earlier check; its problems are accepted, and only new ones fail")
	cmd.Flags().StringVar(&manifests.Base, "base", "", "a Git `revision` or a directory to compare with; only what differs is run, and only what is new fails")
	cmd.Flags().StringVar(&manifests.Expect, "expect", "", "a `file` of your own tests, such as the replicas at some load")
	cmd.Flags().BoolVar(&manifests.Timeline, "timeline", false, "time each object's way up and down, with its own timers")
	cmd.Flags().StringVar(&manifests.SaveScenario, "save-scenario", "", "write each finding into this `directory` as a scenario file")
	return cmd
}

// readBaseline refuses a baseline that this run would write to, since the next run would then
// accept whatever this one found.
func readBaseline(cmd *cobra.Command, path string, written ...string) (*matrix.Results, error) {
	files, err := findResults(cmd, []string{path}, false)
	if err != nil {
		return nil, err
	}
	for _, output := range written {
		replacesFile := slices.ContainsFunc(files, func(file string) bool { return sameFile(file, output) })
		if replacesFile || filepath.Base(output) == resultsName && isBelow(output, path) {
			return nil, fmt.Errorf("this run would write %s, and the next would accept whatever it found; "+
				"give it another --out or --output, or leave out --baseline to renew the baseline", output)
		}
	}
	return mergeFiles(files)
}

// isBelow reports whether a file, which may have yet to be made, lies somewhere in a directory.
func isBelow(file, dir string) bool {
	// Only a working directory that has been removed makes this fail, and nothing is below that.
	path, _ := filepath.Abs(file)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if sameFile(path, dir) {
			return true
		}
	}
	return false
}
