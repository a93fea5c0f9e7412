package engine

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestCallsThatWaitArePlayedTogetherAndGetTheirOwnCells(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		requests := make(chan request)
		var callers sync.WaitGroup
		call := func(name string) {
			callers.Go(func() {
				cells := make(chan []matrix.Cell)
				requests <- request{subjects: []*subject{{unplayed: name}}, cells: cells}
				assert.Equal(t, []matrix.Cell{{Message: name}}, <-cells)
			})
		}
		for i := range 20 {
			call(fmt.Sprint("while it starts ", i))
		}
		synctest.Wait()

		var rounds []int
		go serveAsTheyCome(requests, func(subjects []*subject) []matrix.Cell {
			rounds = append(rounds, len(subjects))
			return lo.Map(subjects, func(s *subject, _ int) matrix.Cell { return matrix.Cell{Message: s.unplayed} })
		})
		callers.Wait()
		call("later")
		callers.Wait()
		close(requests)
		assert.Equal(t, []int{20, 1}, rounds)
	})
}
