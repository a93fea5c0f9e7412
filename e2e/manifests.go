package e2e

import "io"

// Manifests names a user's own manifests, and says how to treat them.
type Manifests struct {
	// Paths are files, directories, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// AllowNetwork lets KEDA reach the servers that the manifests name.
	AllowNetwork bool
	// FailOn lists the outcomes and warnings that fail a check. If empty, every problem does.
	FailOn []string
	// SaveScenario, if set, is a directory that gets a scenario file for each finding.
	SaveScenario string
	// Load lists the load steps, such as "0,50,down", or is "none". It defaults to "0,1,10,100,1000,down".
	Load string
	// Values and Set go to every chart, as helm's flags of those names.
	Values, Set []string
	// Variables says what ${NAME} stands for, each as NAME=VALUE.
	Variables []string
}
