package kind

import (
	"context"
	"errors"
	"math"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/matrix"
)

var errAsked = errors.New("the source was asked")

type askedSource struct{ artifact.Source }

func (askedSource) NodeImage(context.Context, matrix.Kubernetes) (artifact.NodeImage, error) {
	return artifact.NodeImage{}, errAsked
}

func TestARootlessEngineIsRefusedOldVersionsBeforeAnythingIsFetched(t *testing.T) {
	fetch := func(rootless bool, minor matrix.Version) error {
		b := New(container.Engine{Name: container.Podman, Rootless: rootless}, askedSource{}, t.Logf)
		return b.Fetch(t.Context(), matrix.Pair{Kubernetes: matrix.Kubernetes{Minor: minor}})
	}
	assert.ErrorContains(t, fetch(true, "1.20"), "Kubernetes 1.20 on a rootless podman")
	assert.ErrorContains(t, fetch(true, "1.21"), "Kubernetes 1.21 on a rootless podman")
	assert.ErrorIs(t, fetch(true, "1.22"), errAsked)
	assert.ErrorIs(t, fetch(false, "1.21"), errAsked)
}

func TestTheInotifyLimitBoundsTheNodes(t *testing.T) {
	for limit, want := range map[string]int{"128\n": 2, "512\n": 11, "8\n": 1, "": math.MaxInt} {
		assert.Equal(t, want, inotifyCapacity(fstest.MapFS{"max_user_instances": {Data: []byte(limit)}}), limit)
	}
}
