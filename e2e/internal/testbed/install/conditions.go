package install

import (
	"context"
	"maps"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// Reached says which states an object's status has shown at any time. Its present status may not:
// the operator's reconciles and its polls overwrite each other's conditions.
type Reached struct {
	// Stored and Deleting describe the object as it is now.
	Stored, Deleting bool
	Ready            bool
	// Polls counts the times that its Active condition became known. A poll of its triggers ends
	// by setting that, if it is unknown.
	Polls int
	// PollFailed is set if the Ready condition told of a failing trigger when Polls last rose.
	PollFailed bool

	kind          string
	activeIsKnown bool
}

// Conditions follows the status of every ScaledObject and ScaledJob.
type Conditions struct {
	lock    sync.Mutex
	reached map[types.UID]Reached
}

// Reached returns the record of an object.
func (c *Conditions) Reached(uid types.UID) Reached {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.reached[uid]
}

// follow watches one kind in all namespaces until ctx ends.
func (c *Conditions) follow(ctx context.Context, client *kube.Client, kind string) {
	handler := kube.Handler{
		Listed: func(objects []kube.Object) error {
			c.replace(kind, objects)
			return nil
		},
		Changed: func(object *kube.Object, isDeleted bool) error {
			c.note(object, isDeleted)
			return nil
		},
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		// A watch fails only if the cluster does, which Health reports.
		_ = client.Watch(ctx, kube.Ref{APIVersion: "keda.sh/v1alpha1", Kind: kind}, handler)
	}, healthPeriod)
}

// replace takes in all objects of a kind, and forgets those that went while no watch was open.
func (c *Conditions) replace(kind string, objects []kube.Object) {
	listed := map[types.UID]bool{}
	for i := range objects {
		listed[objects[i].GetUID()] = true
		c.note(&objects[i], false)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	maps.DeleteFunc(c.reached, func(uid types.UID, reached Reached) bool { return reached.kind == kind && !listed[uid] })
}

func (c *Conditions) note(object *kube.Object, isDeleted bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.reached == nil {
		c.reached = map[types.UID]Reached{}
	}
	if isDeleted {
		delete(c.reached, object.GetUID())
		return
	}
	reached := c.reached[object.GetUID()]
	active := kube.ConditionOf(object, "Active").Status
	isKnown := active == "True" || active == "False"
	if isKnown && !reached.activeIsKnown {
		reached.Polls++
		reached.PollFailed = strings.HasSuffix(kube.ConditionOf(object, "Ready").Reason, "TriggerError")
	}
	reached.kind = object.GetKind()
	reached.activeIsKnown = isKnown
	reached.Stored = true
	reached.Deleting = object.GetDeletionTimestamp() != nil
	reached.Ready = reached.Ready || kube.ConditionOf(object, "Ready").Status == "True"
	c.reached[object.GetUID()] = reached
}
