package steps

import (
	"context"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// FollowConsumers tells of each new number of the subject's replicas or Jobs until Stop, and then
// that the number is not known.
func (l *LoadTest) FollowConsumers(ctx context.Context, tell func(standin.Consumers)) {
	if l.ended {
		return
	}
	// A Job gets no pod here. These strategies take such a Job for one that has yet to take its work.
	if strategy := l.scalable.Spec.ScalingStrategy.Strategy; strategy == "accurate" || strategy == "eager" {
		return
	}
	ref := l.jobs()
	if l.target != nil {
		ref = l.target.ref
	}
	ctx, stop := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() {
		// A watch ends only with ctx or with the cluster, whose fault the testbed reports.
		_ = l.client.Follow(ctx, ref, func(objects []kube.Object) error {
			if replicas, found := replicasIn(objects, ref.Name); found {
				tell(standin.Consumers(replicas))
			}
			return nil
		})
		tell(standin.UnknownConsumers)
	})
	l.stopFollowing = func() {
		stop()
		following.Wait()
	}
}
