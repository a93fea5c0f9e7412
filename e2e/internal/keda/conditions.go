package keda

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

// Reached says which states an object's status has shown at any time. Its present status may not:
// the operator's reconciles and its polls overwrite each other's conditions.
type Reached struct {
	Ready bool
	// Polled means that the triggers have been asked for their values.
	Polled bool
}

type conditions struct {
	lock    sync.Mutex
	reached map[types.UID]Reached
}

// Reached returns the record of a ScaledObject or ScaledJob.
func (m *Monitor) Reached(uid types.UID) Reached {
	m.conditions.lock.Lock()
	defer m.conditions.lock.Unlock()
	return m.conditions.reached[uid]
}

func (c *conditions) follow(ctx context.Context, client *kube.Client, kind string) {
	for ; ctx.Err() == nil; _ = pause(ctx, healthPeriod) {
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
				c.note(object)
			}
		}
		watcher.Stop()
	}
}

func (c *conditions) note(object *kube.Object) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.reached == nil {
		c.reached = map[types.UID]Reached{}
	}
	before, active := c.reached[object.GetUID()], kube.ConditionOf(object, "Active").Status
	c.reached[object.GetUID()] = Reached{
		Ready:  before.Ready || kube.ConditionOf(object, "Ready").Status == "True",
		Polled: before.Polled || active == "True" || active == "False",
	}
}
