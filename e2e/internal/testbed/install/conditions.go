package install

import (
	"context"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// Reached says which states an object's status has shown at any time. Its present status may not:
// the operator's reconciles and its polls overwrite each other's conditions.
type Reached struct {
	// Stored and Deleting are as it is now.
	Stored, Deleting bool
	Ready            bool
	// Polls counts the times that its Active condition became known. A poll of its triggers ends
	// by setting that, if it is unknown.
	Polls int
	// PollFailed is set if the Ready condition told of a failing trigger when Polls last rose.
	PollFailed bool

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

func (c *Conditions) follow(ctx context.Context, client *kube.Client, kind string) {
	for ; ctx.Err() == nil; _ = Pause(ctx, healthPeriod) {
		api, err := client.Resource(ctx, kube.Ref{APIVersion: "keda.sh/v1alpha1", Kind: kind})
		if err != nil {
			continue
		}
		watcher, err := api.Watch(ctx, metav1.ListOptions{})
		if err != nil {
			continue
		}
		for event := range watcher.ResultChan() {
			if object, ok := event.Object.(*kube.Object); ok {
				c.note(object, event.Type == watch.Deleted)
			}
		}
		watcher.Stop()
	}
}

func (c *Conditions) note(object *kube.Object, deleted bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.reached == nil {
		c.reached = map[types.UID]Reached{}
	}
	if deleted {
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
	reached.activeIsKnown, reached.Stored, reached.Deleting = isKnown, true, object.GetDeletionTimestamp() != nil
	reached.Ready = reached.Ready || kube.ConditionOf(object, "Ready").Status == "True"
	c.reached[object.GetUID()] = reached
}
