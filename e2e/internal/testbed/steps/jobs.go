package steps

import (
	"context"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

func (r *run) runningJobs(ctx context.Context) ([]string, error) {
	jobs, err := r.client.List(ctx, r.jobs())
	var names []string
	for _, job := range jobs {
		if job.GetDeletionTimestamp() == nil {
			names = append(names, job.GetName())
		}
	}
	return names, err
}

func (r *run) jobs() kube.Ref {
	return kube.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: r.namespace.Name}
}

// StartJobs has KEDA poll a stored ScaledJob, and notes the Jobs that then run, so that Observe can
// tell whether an upgrade left them alone. If that fails, none is noted.
func (c *Cluster) StartJobs(ctx context.Context, n *Namespace) {
	r := c.newRun(n, nil)
	n.jobs = nil
	if r.subject.Kind != keda.ScaledJob {
		return
	}
	_ = r.within(ctx, "starting Jobs", func(ctx context.Context) error {
		subject, err := r.storedSubject(ctx)
		if subject == nil || r.keda.Conditions.Reached(subject.GetUID()).Polls == 0 {
			return err
		}
		// The reader forces a poll for any reading but its first.
		if _, err := (&triggerReader{run: r, object: subject, readings: 1}).byPoll(ctx); err != nil {
			return err
		}
		n.jobs, err = r.runningJobs(ctx)
		return err
	})
}

// noteJobs records how many of the Jobs that StartJobs noted have been deleted since.
func (r *run) noteJobs(ctx context.Context) error {
	before := r.namespace.jobs
	r.namespace.jobs = nil
	if before == nil {
		return nil
	}
	now, err := r.runningJobs(ctx)
	if err != nil {
		return err
	}
	gone := lo.Without(before, now...)
	r.trace.Add(trace.Event{Jobs: &trace.Jobs{Running: len(before), Deleted: len(gone)}})
	return nil
}
