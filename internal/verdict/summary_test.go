package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestSeveralTriesOnOnePairHaveAnAnswerOnlyIfTheyAgree(t *testing.T) {
	reaching := func(replicas int) *matrix.Cell {
		cell := decided(t, cellWith(HPACreated, "made"), "")
		cell.Scaling = []matrix.LoadStep{{Load: "100", Replicas: replicas}}
		return &cell
	}
	unread := reaching(20)
	unread.MissingLoads = []matrix.MissingLoad{{Load: "down", Why: "too slow"}}
	excluded := &matrix.Cell{Outcome: matrix.NotRun, Verdict: matrix.VerdictOK}
	timedOut := decided(t, cellWith(TimedOut, ""), "")

	assert.Equal(t, reaching(20), AnswerOf([]*matrix.Cell{excluded, reaching(20), reaching(20)}, ""))
	assert.Same(t, unread, AnswerOf([]*matrix.Cell{reaching(20), unread}, ""), "a ✓ must hold for every try")
	assert.Nil(t, AnswerOf([]*matrix.Cell{reaching(20), reaching(4)}, ""))
	assert.Nil(t, AnswerOf([]*matrix.Cell{reaching(20), &timedOut}, ""))
}

func TestAResultThatNeverArrivedDoesNotPass(t *testing.T) {
	fine := decided(t, cellWith(HPACreated, "made"), "")
	assert.Equal(t, ExitInconclusive, statusOf([]matrix.Cell{fine, NeverArrived("a", "1.26", "2.12.1")}))
}
