package workflow

import (
	"al.essio.dev/pkg/shellescape"

	"github.com/keda-compat/keda-compat/e2e/internal/manifest"
	"github.com/keda-compat/keda-compat/internal/plaintext"
)

// adviseSettings says which flags make the KEDA under test like one that the input deploys.
func (e *Engine) adviseSettings(installations []manifest.Installation) {
	said := map[string]bool{}
	for _, installation := range installations {
		var flags []string
		if installation.NoWebhooks {
			flags = append(flags, "--no-webhooks")
		}
		for _, variable := range installation.Env {
			flags = append(flags, "--operator-env", variable)
		}
		for _, flag := range installation.Flags {
			flags = append(flags, "--operator-flag="+flag)
		}
		advice := plaintext.Line(installation.Origin + " installs KEDA with settings of its own; these flags match them: " + shellescape.QuoteCommand(flags))
		if !said[advice] {
			said[advice] = true
			e.say("notice: %s", advice)
		}
	}
}
