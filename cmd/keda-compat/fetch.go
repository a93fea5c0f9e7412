package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
)

func fetchCommand() *cobra.Command {
	var (
		versions versionFlags
		options  e2e.Options
	)
	cmd := &cobra.Command{
		Use:     "fetch",
		Short:   "Fill the cache, so that later runs need no network",
		Example: "  keda-compat fetch --k8s 1.21-1.30 --keda all",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, pairs, err := versions.pairs(cmd)
			if err != nil {
				return err
			}
			options.Matrix = m
			options.Progress = cmd.ErrOrStderr()
			failures, err := e2e.Fetch(cmd.Context(), options, pairs)
			if err != nil {
				return exitWith(0, err)
			}
			ready := 0
			reasons := map[string]bool{}
			for i, failure := range failures {
				if failure == nil {
					ready++
				} else if !reasons[failure.Error()] {
					reasons[failure.Error()] = true
					err = errors.Join(err, fmt.Errorf("%s cannot run: %w", pairs[i], failure))
				}
			}
			cmd.Printf("%d of %d pairs are in the cache\n", ready, len(pairs))
			return exitWith(0, err)
		},
	}
	versions.add(cmd)
	addBackendFlags(cmd, &options)
	return cmd
}
