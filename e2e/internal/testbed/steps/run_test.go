package steps

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAStepTimesOutOnlyOnceNoScenarioMakesProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &run{Cluster: &Cluster{StepTimeout: 8 * time.Second}}
		go func() {
			for range 12 {
				time.Sleep(5 * time.Second)
				r.noteProgress()
			}
		}()
		start := time.Now()
		err := r.within(t.Context(), "waiting", func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		assert.ErrorIs(t, err, errTimeout)
		assert.Equal(t, 68*time.Second, time.Since(start))
	})
}
