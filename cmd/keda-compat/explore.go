package main

import (
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
)

func exploreCommand() *cobra.Command {
	var (
		versions    versionFlags
		options     e2e.Options
		exploration e2e.Exploration
		manifests   e2e.Manifests
		leaveOut    listFlag
	)
	cmd := &cobra.Command{
		Use:   "explore [FILE|DIR|-...]",
		Short: "Look for problems that no scenario has, near sound objects and your own",
		Example: `  keda-compat explore --k8s 1.25,1.30 --keda 2.12,2.20 --for 10m --seed 7 --out found
  keda-compat run --k8s 1.25,1.30 --keda 2.12,2.20 --scenarios found/findings --scenario 'stops-*'
  keda-compat explore k8s/ --k8s 1.30 --keda 2.17,2.20 --out found-near-mine`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			m, pairs, err := versions.pairs(cmd)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("seed") {
				exploration.Seed = rand.Uint64N(1_000_000)
				cmd.PrintErrf("seed: %d (get the same cases with --seed)\n", exploration.Seed)
			}
			options.Matrix = m
			options.Progress = cmd.ErrOrStderr()
			exploration.LeaveOut = string(leaveOut)
			manifests.Paths = paths
			manifests.Stdin = interruptible(cmd.Context(), cmd.InOrStdin())
			return exitWith(0, e2e.Explore(cmd.Context(), options, pairs, exploration, manifests, cmd.OutOrStdout()))
		},
	}
	versions.add(cmd)
	addSourceFlag(cmd, &options)
	addSettingsFlags(cmd, &options)
	addRenderingFlags(cmd, &manifests)
	flags := cmd.Flags()
	flags.StringVar(&options.Backend, "backend", "auto", "how clusters run: auto or process")
	flags.StringVar(&options.Out, "out", "keda-compat-explored", "the `directory` for the findings, summary.md and logs")
	flags.IntVar(&options.Jobs, "jobs", 0, "pairs that work at once (default: what the machine can carry)")
	flags.DurationVar(&exploration.For, "for", 10*time.Minute, "how long to generate cases; shrinking and confirming follow")
	flags.Uint64Var(&exploration.Seed, "seed", 0, "the same `number` gives the same cases (default: a random one)")
	flags.Var(&leaveOut, "leave-out", "the built-in scenarios not to start from: names and globs, or all")
	flags.BoolVar(&exploration.Public, "public", false, "only count crashes, and save no logs, for a run that anyone can read")
	return cmd
}
