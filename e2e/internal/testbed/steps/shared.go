package steps

import (
	"bytes"
	"context"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// sharedObjects are those outside the scenarios' namespaces: cluster-scoped, or in KEDA's.
type sharedObjects struct {
	lock sync.Mutex
	// sent holds what was last stored of each.
	sent map[kube.Ref]string
}

// Needs says, by kind and name, what a scenario needs of each shared object. Two scenarios can run
// side by side only if their needs of one object are equal.
type Needs map[string]string

// NeedsOf returns a scenario's needs. One that refers to an object that it lacks needs it absent.
func (c *Cluster) NeedsOf(ctx context.Context, scenario *scenarios.Scenario) Needs {
	needs := Needs{}
	// No other scenario has this need, so an object that has it is never shared.
	own := "changed by " + scenario.Name
	for _, step := range scenario.Steps {
		switch {
		case step.Delete != nil && c.isClusterScoped(ctx, *step.Delete):
			needs[step.Delete.Kind+" "+step.Delete.Name] = own
		case step.Apply != nil && !step.DryRun:
			for _, trigger := range keda.ReadScalable(step.Apply.JSON).Spec.Triggers {
				key := keda.ClusterTriggerAuthentication + " " + trigger.AuthenticationRef.Name
				if _, known := needs[key]; !known && trigger.AuthenticationRef.Kind == keda.ClusterTriggerAuthentication {
					needs[key] = ""
				}
			}
			if !c.isClusterScoped(ctx, step.Apply.Reference) && !staysInKEDAsNamespace(step.Apply) {
				continue
			}
			key := step.Apply.Kind + " " + step.Apply.Name
			_, changes := needs[key]
			needs[key] = string(step.Apply.JSON)
			// A placeholder has another value in each scenario.
			hasPlaceholder := bytes.Count(step.Apply.JSON, []byte("${")) > bytes.Count(step.Apply.JSON, []byte("$${"))
			if changes || hasPlaceholder {
				needs[key] = own
			}
		}
	}
	return needs
}

// staysInKEDAsNamespace is true for an object that KEDA would not find in the scenario's namespace,
// such as the Secret of a ClusterTriggerAuthentication.
func staysInKEDAsNamespace(applied *scenarios.Object) bool {
	return !applied.IsScalable() && keda.ReadScalable(applied.JSON).Metadata.Namespace == cluster.KEDANamespace
}

// isClusterScoped takes a kind that is not served yet for a namespaced one.
func (c *Cluster) isClusterScoped(ctx context.Context, reference scenarios.Reference) bool {
	if reference.APIVersion == "" {
		return false
	}
	namespaced, err := c.client.Namespaced(ctx, kube.Ref{APIVersion: reference.APIVersion, Kind: reference.Kind})
	return err == nil && !namespaced
}

// sendShared stores an object unless it is stored as it is.
func (r *run) sendShared(ctx context.Context, object *kube.Object, step scenarios.Step) (*kube.Object, error) {
	content, err := object.MarshalJSON()
	r.shared.lock.Lock()
	defer r.shared.lock.Unlock()
	// An update may keep a value that a new object is refused for, so one does not stand for the other.
	version := string(r.mode) + string(content)
	if err != nil || r.shared.sent[kube.RefOf(object)] == version {
		return object, err
	}
	stored, err := r.createOrUpdate(ctx, object, step)
	if err != nil {
		return nil, err
	}
	if r.shared.sent == nil {
		r.shared.sent = map[kube.Ref]string{}
	}
	r.shared.sent[kube.RefOf(object)] = version
	return stored, r.client.AwaitDefinedKind(ctx, stored)
}

func (s *sharedObjects) forget(ref kube.Ref) {
	s.lock.Lock()
	defer s.lock.Unlock()
	ref.Namespace = ""
	delete(s.sent, ref)
}

// RemoveShared deletes the shared objects, while no scenario is under way. Definitions of kinds
// stay, as KEDA would go on watching one that was gone.
func (c *Cluster) RemoveShared(ctx context.Context) {
	c.shared.lock.Lock()
	defer c.shared.lock.Unlock()
	for ref := range c.shared.sent {
		if ref.Kind != "CustomResourceDefinition" && c.client.Purge(ctx, ref) == nil {
			delete(c.shared.sent, ref)
		}
	}
}
