package engine

import (
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/input"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// adviseSettings says which flags make the KEDA under test like one that the input deploys.
// It says nothing if the user has given those flags.
func (e *Engine) adviseSettings(installations []input.Installation) {
	advisable := func(settings []string) []string {
		return lo.Filter(settings, func(setting string, _ int) bool {
			return cluster.WhyFixed(nameOf(setting), e.network) == "" && secretsIn(setting) == nil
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
	return (given.NoWebhooks || !wanted.NoWebhooks) && lo.Every(given.OperatorEnv, wanted.OperatorEnv) && lo.Every(given.OperatorFlags, wanted.OperatorFlags)
}
