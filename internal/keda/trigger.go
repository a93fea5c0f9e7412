package keda

import "cmp"

// Trigger is one entry of an object's spec.triggers.
type Trigger struct {
	Type, Name        string
	MetricType        string
	Metadata          map[string]string
	UseCachedMetrics  bool
	AuthenticationRef AuthenticationRef
}

// AuthenticationRef names a TriggerAuthentication or a ClusterTriggerAuthentication.
type AuthenticationRef struct{ Kind, Name string }

// KindOrDefault is the kind that KEDA looks for.
func (r AuthenticationRef) KindOrDefault() string { return cmp.Or(r.Kind, TriggerAuthentication) }

// These types of trigger read no server of the user's.
const (
	CPU                = "cpu"
	Memory             = "memory"
	Cron               = "cron"
	KubernetesWorkload = "kubernetes-workload"
)

// IsReadByKEDA is false for cpu and memory, which only the HPA controller reads.
func IsReadByKEDA(triggerType string) bool { return triggerType != CPU && triggerType != Memory }

// NeedsServer reports whether a type of trigger gets its value from one of the user's servers.
func NeedsServer(triggerType string) bool {
	return IsReadByKEDA(triggerType) && triggerType != Cron && triggerType != KubernetesWorkload
}
