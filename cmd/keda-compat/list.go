package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func listCommand() *cobra.Command {
	var (
		versions versionFlags
		chosen   scenarioFlags
		format   string
	)
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the versions and scenarios that there are",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			versions.kubernetes = cmp.Or(versions.kubernetes, "all")
			m, pairs, versionsErr := versions.pairs(cmd)
			list, scenariosErr := chosen.load()
			switch err := errors.Join(versionsErr, scenariosErr); {
			case err != nil:
				return err
			case format == "github":
				return exitWith(0, listForGitHub(cmd.OutOrStdout(), m, pairs))
			case format == "table":
				return exitWith(0, listAsTable(cmd.OutOrStdout(), m, pairs, list))
			}
			return fmt.Errorf("unknown format %q; choose table or github", format)
		},
	}
	versions.add(cmd)
	cmd.Flag("k8s").Usage = "Kubernetes versions: 1.26, 1.26.15, 1.21-1.30, newest or all (default all)"
	chosen.add(cmd)
	cmd.Flags().StringVar(&format, "format", "table", "table, or github: the Kubernetes versions as a JSON array, for a job matrix")
	return cmd
}

func listForGitHub(w io.Writer, m *matrix.Matrix, pairs []matrix.Pair) error {
	var versions []matrix.Version
	for _, pair := range pairs {
		// A patch that was asked for stays, so that no job runs another in its place.
		if slices.Contains(m.Kubernetes, pair.Kubernetes) {
			versions = append(versions, pair.Kubernetes.Minor)
		} else {
			versions = append(versions, pair.Kubernetes.Release)
		}
	}
	return json.NewEncoder(w).Encode(slices.Compact(versions))
}

func listAsTable(w io.Writer, m *matrix.Matrix, pairs []matrix.Pair, list []*scenarios.Scenario) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	// The table holds its rows until Flush, which reports any error.
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) }
	row("KUBERNETES\tRELEASE\tPACKAGES\tKEDA")
	for _, pair := range pairs {
		row("%s\t%s\t%s\t%s", pair.Kubernetes.Minor, pair.Kubernetes.Release, pair.Kubernetes.Packages, pair.KEDA.Version)
	}
	row("\nKEDA\tDOCUMENTED WINDOW\tPACKAGES\tOTHER PATCHES")
	for _, release := range m.KEDA {
		window := "none"
		if release.Window != nil {
			window = fmt.Sprintf("%s-%s", release.Window.From, release.Window.To)
		}
		var others []string
		for _, patch := range release.OtherPatches {
			others = append(others, string(patch))
		}
		row("%s\t%s\t%s\t%s", release.Version, window, cmp.Or(release.Packages, release.Version), cmp.Or(strings.Join(others, ", "), "-"))
	}
	row("\nSCENARIO\tWANT\tTITLE")
	for _, scenario := range list {
		row("%s\t%s\t%s", scenario.Name, scenario.Want, plaintext.Line(scenario.Title))
	}
	return table.Flush()
}
