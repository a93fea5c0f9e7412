// Package steps takes a scenario's steps in a namespace of its own, observes the result, and records
// it all as a trace. It also takes a copy of a checked object through the load steps. It decides only
// how long to wait: what a trace means is up to package judge.
package steps

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
)

// None of these time-outs and pauses decides a finding: running out of time makes a cell inconclusive.
const (
	// stepTimeout starts anew whenever another scenario makes progress, as their triggers may hold up the operator.
	stepTimeout = 2 * time.Minute
	// timeoutPerOtherStep is added to it for each other step that is under way.
	timeoutPerOtherStep = 300 * time.Millisecond
	// firstPollTimeout ends the wait for KEDA's own first look at a ScaledObject's triggers.
	firstPollTimeout = 10 * time.Second
	// eventTimeout ends the wait for the Event of a poll that has failed.
	eventTimeout = 5 * time.Second
	// slowReading is when a reading of the triggers is taken to be waiting for a server.
	slowReading = 5 * time.Second
	// These are the pauses between two looks at an object, at the HPA's conditions, and at failing triggers.
	lookPause    = 100 * time.Millisecond
	hpaLookPause = time.Second
	readingPause = 250 * time.Millisecond
)

// kedaFinalizer keeps a deleted object until the operator has let go of it.
const kedaFinalizer = "finalizer.keda.sh"

// Cluster is a control plane with a working KEDA, as steps use it. It is safe for concurrent use.
type Cluster struct {
	// StepTimeout, if set, replaces stepTimeout.
	StepTimeout time.Duration

	client *kube.Client
	keda   *install.KEDA
	files  cluster.FileServer
	// standIns is nil if the cluster can have none. Then no pods are played either.
	standIns                 cluster.StandIns
	startWorkloadControllers func(context.Context) error
	// hpaAPI is the newest HPA API that the cluster serves.
	hpaAPI string
	shared sharedObjects
	// podMetrics records whether the kind that holds the pods' readings has been defined.
	podMetrics struct {
		sync.Mutex
		defined bool
	}

	// provocations counts the changes that were made to HPAs, so that each can differ from the last.
	provocations atomic.Int32
	// lastProgress is when any scenario last ended a step, or had its turn in the operator's queue.
	lastProgress  atomic.Pointer[time.Time]
	stepsUnderWay atomic.Int32
}

// NewCluster returns the cluster of an installation that has passed the readiness check.
func NewCluster(ctx context.Context, client *kube.Client, keda *install.KEDA, running cluster.Cluster) *Cluster {
	c := &Cluster{client: client, keda: keda, files: running.Files(), hpaAPI: "autoscaling/v2", startWorkloadControllers: running.StartWorkloadControllers}
	if standIns, unavailable := running.StandIns(); unavailable == nil {
		c.standIns = standIns
	}
	if _, err := client.Resource(ctx, kube.Ref{APIVersion: c.hpaAPI, Kind: hpaKind}); meta.IsNoMatchError(err) {
		c.hpaAPI = "autoscaling/v2beta2"
	}
	return c
}
