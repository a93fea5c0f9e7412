package matrix

import "al.essio.dev/pkg/shellescape"

// Settings are what sets a user's KEDA apart from its release's manifest. Nil means nothing.
type Settings struct {
	// NoWebhooks leaves out the admission webhooks.
	NoWebhooks bool `json:"noWebhooks,omitempty"`
	// OperatorEnv holds variables as NAME=VALUE, and OperatorFlags holds flags as --name=value.
	OperatorEnv   []string `json:"operatorEnv,omitempty"`
	OperatorFlags []string `json:"operatorFlags,omitempty"`
	// ScalableResources, if it holds any, names as GROUP/RESOURCE all that KEDA's ClusterRole lets
	// it scale besides Deployments and StatefulSets.
	ScalableResources []string `json:"scalableResources,omitempty"`
}

// NoScalableResources is the one entry of Settings.ScalableResources if there are none besides.
const NoScalableResources = "none"

// String is the flags of keda-compat that give these settings, quoted for a shell.
func (s *Settings) String() string {
	if s == nil {
		return ""
	}
	var args []string
	if s.NoWebhooks {
		args = append(args, "--no-webhooks")
	}
	for _, variable := range s.OperatorEnv {
		args = append(args, "--operator-env", variable)
	}
	for _, flag := range s.OperatorFlags {
		args = append(args, "--operator-flag="+flag)
	}
	for _, resource := range s.ScalableResources {
		args = append(args, "--scalable-resource", resource)
	}
	return shellescape.QuoteCommand(args)
}
