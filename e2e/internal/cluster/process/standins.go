package process

import (
	"context"
	"errors"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
)

const standInsName = "stand-ins"

// standIns implements cluster.StandIns. Their program starts with the first trigger that needs it.
type standIns struct {
	plane *controlPlane

	lock   sync.Mutex
	client *network.Client
}

func (c *controlPlane) StandIns() (cluster.StandIns, error) {
	switch {
	case c.options.Network == cluster.Open:
		return nil, errors.New("with --allow-network there are no stand-ins")
	case !c.box.Isolated:
		return nil, errors.New("stand-ins need user namespaces or a container engine")
	}
	return c.standIns, nil
}

func (s *standIns) Serve(ctx context.Context, trigger standin.Trigger) (plan standin.Plan, why string, err error) {
	plan, err = network.PlanFor(trigger)
	if err != nil {
		return plan, err.Error(), nil
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.client == nil {
		if err := s.start(ctx); err != nil {
			return plan, "", err
		}
	}
	why, err = s.client.Serve(trigger)
	return plan, why, err
}

func (s *standIns) start(ctx context.Context) error {
	box := s.plane.box
	spec := sandbox.Spec{Name: standInsName, Path: sandbox.Self, Env: []string{network.DirVariable + "=" + box.Dir, "GOMAXPROCS=1"}}
	if err := box.Start(spec); err != nil {
		return err
	}
	return s.plane.await(ctx, standInsName, func() (bool, error) {
		connection, err := box.Dial(network.SocketFile)
		if err == nil {
			s.client = network.NewClient(connection)
		}
		return err == nil, nil
	})
}

// ifStarted makes a call to the stand-ins. It does nothing while no trigger has one.
func (s *standIns) ifStarted(call func(*network.Client) error) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.client == nil {
		return nil
	}
	return call(s.client)
}

func (s *standIns) SetLoad(load standin.Load) error {
	return s.ifStarted(func(client *network.Client) error { return client.SetLoad(load) })
}

func (s *standIns) Requests(plan standin.Plan) (requests []string, err error) {
	err = s.ifStarted(func(client *network.Client) (err error) {
		requests, err = client.Requests(plan)
		return err
	})
	return requests, err
}

func (s *standIns) WasLookedUp(plan standin.Plan) (was bool, err error) {
	err = s.ifStarted(func(client *network.Client) (err error) {
		was, err = client.WasLookedUp(plan)
		return err
	})
	return was, err
}

func (s *standIns) LoadFile() string { return s.plane.path(network.LoadFile) }
