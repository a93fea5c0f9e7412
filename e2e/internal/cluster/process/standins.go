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
	network.Client
	plane *controlPlane
	// starting keeps two triggers from both starting the program.
	starting sync.Mutex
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

// hasIdentities is false where KEDA could take a made-up token to a real cloud.
func (c *controlPlane) hasIdentities() bool {
	_, unavailable := c.StandIns()
	return c.options.Identities && unavailable == nil
}

func (s *standIns) Serve(ctx context.Context, trigger standin.ResolvedTrigger) (plan standin.Plan, why string, err error) {
	plan, err = network.PlanFor(trigger)
	if err != nil {
		return plan, err.Error(), nil
	}
	if err := s.start(ctx); err != nil {
		return plan, "", err
	}
	why, err = s.Client.Serve(trigger)
	return plan, why, err
}

// start starts the stand-ins' program, unless it runs.
func (s *standIns) start(ctx context.Context) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	if s.IsConnected() {
		return nil
	}
	box := s.plane.box
	spec := sandbox.Spec{Name: standInsName, Path: sandbox.Self, Env: []string{network.DirVariable + "=" + box.Dir, "GOMAXPROCS=1"}}
	if err := box.Start(spec); err != nil {
		return err
	}
	return s.plane.await(ctx, standInsName, func() (bool, error) {
		connection, err := box.Dial(network.SocketFile)
		if err == nil {
			s.Connect(connection)
		}
		return err == nil, nil
	})
}

func (s *standIns) LoadFile() string { return s.plane.path(network.LoadFile) }
