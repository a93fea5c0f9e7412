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
	// A Job gets no pod here. These strategies take such a Job for one that has yet to take its work.
	if strategy := l.scalable.Spec.ScalingStrategy.Strategy; strategy == "accurate" || strategy == "eager" {
		return
	}
	l.followReplicas(ctx, func(replicas int) { tell(standin.Consumers(replicas)) }, func() { tell(standin.UnknownConsumers) })
}

// followReplicas tells of each number of the subject's replicas or Jobs, and of its own end at Stop.
func (l *LoadTest) followReplicas(ctx context.Context, tell func(replicas int), end func()) {
	if l.ended {
		return
	}
	ref := l.jobs()
	if l.target != nil {
		ref = l.target.ref
	}
	ctx, stop := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() {
		defer end()
		// A watch ends only with ctx or with the cluster, whose fault the testbed reports.
		_ = l.client.Follow(ctx, ref, func(objects []kube.Object) error {
			if replicas, found := replicasIn(objects, ref.Name); found {
				tell(replicas)
			}
			return nil
		})
	})
	l.stopFollowing = append(l.stopFollowing, func() {
		stop()
		following.Wait()
	})
}
