package main

import (
	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
)

func cleanCommand() *cobra.Command {
	var keepCache bool
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Empty the cache, and remove the clusters that kept or killed runs left",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return exitWith(0, e2e.Clean(cmd.Context(), keepCache, cmd.ErrOrStderr()))
		},
	}
	cmd.Flags().BoolVar(&keepCache, "keep-cache", false, "remove only the clusters")
	return cmd
}
