package steps

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/keda"
)

func TestTheEventOfAFailedPollIsAwaited(t *testing.T) {
	for name, test := range map[string]struct {
		pollFailed bool
		delay      time.Duration
		want       []string
	}{
		"it comes late":      {true, time.Second, []string{"bad zone"}},
		"it never comes":     {true, time.Hour, nil},
		"no poll has failed": {false, time.Second, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			failures, err := awaitFailures(t.Context(), test.pollFailed, func() ([]string, error) {
				if time.Since(start) < test.delay {
					return nil, nil
				}
				return []string{"bad zone"}, nil
			})
			require.NoError(t, err)
			assert.Equal(t, test.want, failures, name)
		})
	}
}

func TestAFailureDoesNotEndUntilTheStatusSaysSo(t *testing.T) {
	withHealth := func(health string) keda.Scalable {
		return keda.ReadScalable([]byte(`{"status": {"health": {` + health + `}}}`))
	}
	failedBefore := &triggerReader{counted: map[string]int{"unknown time zone": 2}}
	assert.True(t, failedBefore.mayHaveLostFailure(withHealth("")))
	assert.False(t, failedBefore.mayHaveLostFailure(withHealth(`"s0": {"status": "Happy"}`)))
	assert.False(t, new(triggerReader).mayHaveLostFailure(withHealth("")))

	assert.Equal(t, 1, failingMetrics(withHealth(`"s0": {"numberOfFailures": 3}`)))
	assert.Zero(t, failingMetrics(withHealth(`"s0": {"status": "Happy", "numberOfFailures": 0}`)))
}
