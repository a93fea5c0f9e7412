package main

import (
	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
)

func cleanCommand() *cobra.Command {
	var keepCache bool
	cmd := &cobra.Command{
		Use:   "clean [NAME]",
		Short: "Empty the cache, and remove the clusters that kept or killed runs left",
		Long: `Empty the cache, and remove the clusters that kept or killed runs left.

With the NAME that --keep printed, remove just that cluster, and keep the cache.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return exitWith(0, e2e.CleanCluster(cmd.Context(), args[0], cmd.ErrOrStderr()))
			}
			return exitWith(0, e2e.Clean(cmd.Context(), keepCache, cmd.ErrOrStderr()))
		},
	}
	cmd.Flags().BoolVar(&keepCache, "keep-cache", false, "remove only the clusters")
	return cmd
}
