package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

const maxLogBytes = 64 << 20

func explainCommand() *cobra.Command {
	var resultsPath string
	cmd := &cobra.Command{
		Use:   "explain MESSAGE|-",
		Short: "Say which known problem an error message or an operator's log shows",
		Long: `Say which known problem an error message or an operator's log shows. It needs no cluster.

It exits 1 if none matches, or only by its words.`,
		Example: `  keda-compat explain 'no matches for kind "HorizontalPodAutoscaler" in version "autoscaling/v2beta2"'
  kubectl logs -n keda deploy/keda-operator | keda-compat explain -`,
		RunE: func(cmd *cobra.Command, words []string) error {
			text, err := textToExplain(cmd, words)
			if err != nil {
				return err
			}
			var results *matrix.Results
			if resultsPath == "" {
				results, err = matrix.Published()
			} else {
				results, err = readResults(cmd, resultsPath)
			}
			if err != nil {
				return err
			}
			found, err := report.Explain(cmd.OutOrStdout(), results, text, wantsColour(cmd))
			if err == nil && !found {
				return exitWith(verdict.ExitUnexpected, nil)
			}
			return exitWith(0, err)
		},
	}
	cmd.Flags().StringVar(&resultsPath, "results", "", "look in this results `file` or directory, and not in the published run")
	return cmd
}

func textToExplain(cmd *cobra.Command, words []string) (string, error) {
	text := strings.Join(words, " ")
	if text == "-" {
		input := transform.NewReader(interruptible(cmd.Context(), cmd.InOrStdin()), unicode.BOMOverride(transform.Nop))
		log, err := io.ReadAll(io.LimitReader(input, maxLogBytes+1))
		if err != nil {
			return "", fmt.Errorf("standard input: %w", err)
		}
		text = string(log)
	}
	switch {
	case len(text) > maxLogBytes:
		return "", fmt.Errorf("standard input is larger than the limit of %d MiB; give the end of the log, as with `kubectl logs --tail 10000`", maxLogBytes>>20)
	case strings.TrimSpace(text) == "":
		return "", errors.New("there is nothing to explain; give a message in quotes, or pipe a log into `keda-compat explain -`")
	}
	return text, nil
}
