package e2e

import "io"

// Manifests names a user's own manifests, and says how to treat them.
type Manifests struct {
	// Paths are files, directories, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// AllowNetwork lets KEDA reach the servers that the manifests name.
	AllowNetwork bool
	// FailOn changes what fails a check, which by default is every problem. Outcomes in it replace
	// the default, and warnings add to it.
	FailOn []string
	// SaveScenario, if set, is a directory that gets a scenario file for each finding.
	SaveScenario string
	// Load lists the load steps, such as "0,50,down", or is "none". It defaults to "0,1,10,100,1000,down".
	Load string
	// Values and Set go to every chart, as helm's flags of those names.
	Values, Set []string
	// Variables says what ${NAME} stands for, each as NAME=VALUE.
	Variables []string
	// FetchCharts lets helm download the remote charts of releases and of dependencies.
	FetchCharts bool
	// KafkaPartitions holds the partitions of every topic, as in "12", or of one, as in "orders=6".
	KafkaPartitions []string
	// IgnoreOwnKEDA runs KEDA as released, however the manifests set theirs up.
	IgnoreOwnKEDA bool
	// UsePinnedKEDA has Check take, in place of each pair's KEDA, the one that the manifests pin, if they do.
	UsePinnedKEDA bool
	// Base is a Git revision or a directory. If it is set, Check runs only the objects that differ
	// from those there, and fails only on what is new. Expect is a file of the user's own tests.
	Base, Expect string
	// Timeline has Check time each object's way up and down.
	Timeline bool
}
