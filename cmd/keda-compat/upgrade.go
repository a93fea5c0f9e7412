package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/matrix"
)

func upgradeCommand() *cobra.Command {
	var (
		from, to, matrixFile string
		options              e2e.Options
		manifests            e2e.Manifests
		via                  listFlag
		planOnly             bool
	)
	cmd := &cobra.Command{
		Use:   "upgrade FILE|DIR|-... --from K8S/KEDA --to K8S/KEDA",
		Short: "Rehearse an upgrade with your own manifests in place",
		Long: `Rehearse an upgrade with your own manifests in place.

After each step it asks of each object: does it keep working, can it still be applied, can it
be created afresh, and does it scale the same?
It exits 1 if the upgrade brings a problem.`,
		Example: `  keda-compat upgrade k8s/ --from 1.24/2.10 --to 1.30/2.17
  keda-compat upgrade --from 1.24/2.10 --to 1.30/2.17 --via 2.14 --plan`,
		Args: func(cmd *cobra.Command, paths []string) error {
			if planOnly {
				return nil
			}
			return needManifests(cmd, paths)
		},
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if options.Matrix, err = matrix.Load(matrixFile); err != nil {
				return err
			}
			first, fromErr := route.End(options.Matrix, "--from", from)
			last, toErr := route.End(options.Matrix, "--to", to)
			if err := errors.Join(fromErr, toErr); err != nil {
				return err
			}
			options.Via = string(via)
			options.Progress = cmd.ErrOrStderr()
			if planOnly {
				return exitWith(0, e2e.Plan(options, first, last, cmd.OutOrStdout()))
			}
			manifests.Paths = paths
			manifests.Stdin = interruptible(cmd.Context(), cmd.InOrStdin())
			return exitWith(e2e.Upgrade(cmd.Context(), options, first, last, manifests, cmd.OutOrStdout()))
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "the `pair` that you run now, such as 1.24/2.10")
	cmd.Flags().StringVar(&to, "to", "", "the `pair` that you want, such as 1.30/2.17")
	cmd.Flags().Var(&via, "via", "the KEDA releases on the way, or none (default: those that keep nearest to KEDA's documented windows)")
	cmd.Flags().BoolVar(&planOnly, "plan", false, "print the route, and stop")
	cmd.Flags().StringVar(&options.Backend, "backend", "auto", "auto or process; only the process backend can swap its programs")
	cmd.Flags().BoolVar(&options.Keep, "keep", false, "leave the upgraded cluster up, and print its kubeconfig")
	addSettingsFlags(cmd, &options)
	addSourceFlag(cmd, &options)
	addOutFlag(cmd, &options)
	addMatrixFlag(cmd, &matrixFile)
	addManifestFlags(cmd, &manifests)
	return cmd
}
