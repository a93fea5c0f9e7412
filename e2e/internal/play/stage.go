// Package play performs scenarios on a cluster with KEDA, and gathers the evidence.
package play

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/matrix"
)

// The time-outs. None decides a finding: running out of time makes a cell inconclusive.
const (
	installTimeout = 5 * time.Minute
	// stepTimeout starts anew while other scenarios finish, as their triggers may hold up the operator.
	stepTimeout = 2 * time.Minute
	// firstPollTimeout ends the wait for KEDA's first look at the triggers, which can only add a warning.
	firstPollTimeout = 10 * time.Second
	// The pauses between two looks at an object, and at the HPA controller's progress.
	lookPause    = 100 * time.Millisecond
	witnessPause = time.Second
	closeTimeout = 3 * time.Second
)

// Stage is a cluster with KEDA installed.
type Stage struct {
	// Kubernetes is the version that the API server reports.
	Kubernetes matrix.Version
	Bumps      map[string]string

	cluster cluster.Cluster
	client  *kube.Client
	monitor *keda.Monitor
	// hpaAPI is the newest HPA API that the cluster serves.
	hpaAPI string

	// provocations makes each change of an HPA differ from the last.
	provocations atomic.Int32
	// finished counts the parts that have ended.
	finished atomic.Int32

	sharing sync.Mutex
	// shared holds what was last applied of each object that lies outside the scenarios' namespaces.
	shared map[kube.Ref]string
}

// Open installs the cluster's KEDA and waits until it works. With settling, KEDA's programs may
// restart meanwhile. Lines of KEDA's logs go to save. Close the stage even after an error.
func Open(ctx context.Context, c cluster.Cluster, release matrix.KEDA, settling bool, save func(log, line string)) (*Stage, error) {
	s := &Stage{cluster: c, hpaAPI: "autoscaling/v2", shared: map[kube.Ref]string{}}
	installed, err := s.install(ctx)
	if err != nil {
		return s, errors.Join(c.Fault(ctx), err)
	}
	s.Bumps = installed.Bumps()
	s.monitor = keda.Follow(c, installed, s.client, artifact.Components(release), save)
	return s, s.monitor.Gate(ctx, settling)
}

func (s *Stage) install(ctx context.Context) (_ cluster.KEDA, err error) {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	if s.client, err = kube.NewClient(s.cluster.Config()); err != nil {
		return nil, err
	}
	version, err := s.client.ServerVersion(ctx)
	if err != nil {
		return nil, err
	}
	s.Kubernetes = matrix.Version(version)
	if _, err := s.client.Resource(ctx, kube.Ref{APIVersion: s.hpaAPI, Kind: hpaKind}); meta.IsNoMatchError(err) {
		s.hpaAPI = "autoscaling/v2beta2"
	}
	installed, err := s.cluster.InstallKEDA(ctx)
	if err != nil {
		return nil, fmt.Errorf("installing KEDA: %w", err)
	}
	return installed, nil
}

// Close saves the rest of KEDA's logs. It leaves the cluster running.
func (s *Stage) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if s.monitor != nil {
		s.monitor.Close(ctx)
	}
}

// Unready is the evidence for every scenario of a pair that did not open.
func Unready(err error) observe.Evidence {
	if incompatible, ok := errors.AsType[keda.Incompatible](err); ok {
		return observe.Evidence{Incompatibility: incompatible.Words, IncompatibleComponent: string(incompatible.Component)}
	}
	return observe.Evidence{Fault: err.Error()}
}
