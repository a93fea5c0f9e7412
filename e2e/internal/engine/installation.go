package engine

import (
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/input/manifest"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// adviseSettings says which flags make the KEDA under test like one that the input deploys, unless it is.
func (e *Engine) adviseSettings(installations []manifest.Installation) {
	advisable := func(settings []string) []string {
		return slices.DeleteFunc(slices.Clone(settings), func(setting string) bool {
			return cluster.WhyFixed(nameOf(setting), e.network) != "" || secretsIn(setting) != nil
		})
	}
	said := map[string]bool{}
	for _, own := range installations {
		wanted := matrix.Settings{NoWebhooks: own.NoWebhooks, OperatorEnv: advisable(own.OperatorEnv), OperatorFlags: advisable(own.OperatorFlags)}
		advice := plaintext.Line(own.Origin + " installs KEDA with other settings; these flags match them: " + wanted.String())
		if !includes(e.settings, wanted) && !said[advice] {
			said[advice] = true
			e.say("notice: %s", advice)
		}
	}
}

func includes(given, wanted matrix.Settings) bool {
	isLacking := func(setting string) bool {
		return !slices.Contains(given.OperatorEnv, setting) && !slices.Contains(given.OperatorFlags, setting)
	}
	return (given.NoWebhooks || !wanted.NoWebhooks) && !slices.ContainsFunc(slices.Concat(wanted.OperatorEnv, wanted.OperatorFlags), isLacking)
}
