package testbed

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// bug crashes a fakeKEDA that has seen all of its culprits.
type bug struct {
	culprits []int
	// late is how many more batches begin first. times, if set, is how often it happens at all.
	late, times int
}

// fakeKEDA is a player that takes a group in batches.
type fakeKEDA struct {
	batch int
	bugs  []bug
	// over ends it at that many crashes.
	over int

	// seen holds the batches since the last crash.
	seen       [][]int
	crashes    int
	finished   map[int]bool
	attributed map[int]trace.Crash
}

func (k *fakeKEDA) crashOn(lateness func(bug) int) *incident {
	for i, b := range k.bugs {
		known := slices.Concat(k.seen[:max(0, len(k.seen)-lateness(b))]...)
		if b.culprits != nil && len(lo.Without(b.culprits, known...)) == 0 {
			k.bugs[i].times--
			if k.bugs[i].times == 0 {
				k.bugs[i].culprits = nil
			}
			k.crashes++
			return &incident{crash: trace.Crash{Words: fmt.Sprintf("panic: bug %c", 'a'+i)}}
		}
	}
	return nil
}

func (k *fakeKEDA) play(group []int) *incident {
	for len(group) > 0 && !k.isOver() {
		batch := group[:min(k.batch, len(group))]
		group = group[len(batch):]
		earlier := slices.Concat(k.seen...)
		k.seen = append(k.seen, batch)
		// Objects that are deleted as they finish never meet those of another batch.
		found := k.crashOn(func(b bug) int {
			if len(b.culprits) > 1 && len(lo.Without(b.culprits, batch...)) > 0 {
				return len(k.seen)
			}
			return b.late
		})
		if found != nil {
			found.suspects = batch
			found.earlier = earlier
			found.waiting = group
			k.seen = nil
			return found
		}
		for _, member := range batch {
			k.finished[member] = true
		}
	}
	return nil
}

func (k *fakeKEDA) reproduce(group []int, wait time.Duration) *incident {
	if k.isOver() || wait <= 0 {
		return nil
	}
	k.seen = [][]int{group}
	defer func() { k.seen = nil }()
	return k.crashOn(func(bug) int { return 0 })
}

func (k *fakeKEDA) attribute(member int, _ *incident, crash trace.Crash) {
	k.attributed[member] = crash
}
func (k *fakeKEDA) name(member int) string { return fmt.Sprint("object ", member) }
func (k *fakeKEDA) isOver() bool           { return k.over > 0 && k.crashes >= k.over }

func (k *fakeKEDA) search(objects int) *fakeKEDA {
	k.finished = map[int]bool{}
	k.attributed = map[int]trace.Crash{}
	(&search{player: k}).playAll(lo.Range(objects))
	return k
}

func TestEachCulpritIsFoundAndEveryOtherObjectFinishes(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		objects := 1 + random.IntN(60)
		k, want := &fakeKEDA{batch: 1 + random.IntN(30)}, map[int]trace.Crash{}
		for i, culprit := range random.Perm(objects)[:random.IntN(min(objects, 4)+1)] {
			k.bugs, want[culprit] = append(k.bugs, bug{culprits: []int{culprit}}), trace.Crash{Words: fmt.Sprintf("panic: bug %c", 'a'+i)}
		}
		require.Equal(t, want, k.search(objects).attributed, "seed %d", seed)
		require.Len(t, k.finished, objects-len(want), "seed %d", seed)
	}
}

func TestACrashThatNeedsAnObjectOfEachHalfIsAttributedToBoth(t *testing.T) {
	k := (&fakeKEDA{batch: 100, bugs: []bug{{culprits: []int{2, 13}}}}).search(16)
	assert.Equal(t, map[int]trace.Crash{
		2: {Words: "panic: bug a", Together: []string{"object 13"}}, 13: {Words: "panic: bug a", Together: []string{"object 2"}},
	}, k.attributed)
}

func TestALatePanicIsNotAttributedToTheNextObject(t *testing.T) {
	k := (&fakeKEDA{batch: 1, bugs: []bug{{culprits: []int{1}, late: 1}}}).search(5)
	assert.Equal(t, map[int]trace.Crash{1: {Words: "panic: bug a"}}, k.attributed)
	assert.Len(t, k.finished, 5)
}

func TestACrashThatNeverRecursIsNotLost(t *testing.T) {
	k := (&fakeKEDA{batch: 4, bugs: []bug{{culprits: []int{1}, times: 1}}}).search(8)
	unexplained := trace.Crash{Words: "panic: bug a", Unexplained: true}
	assert.Equal(t, map[int]trace.Crash{0: unexplained, 1: unexplained, 2: unexplained, 3: unexplained}, k.attributed)
}

func TestASearchThatSkipsRareCrashesStillLosesNone(t *testing.T) {
	k := &fakeKEDA{batch: 3, bugs: []bug{{culprits: []int{3, 5}}, {culprits: []int{7}}}, finished: map[int]bool{}, attributed: map[int]trace.Crash{}}
	(&search{player: k, skipsRare: true}).playAll(lo.Range(9))
	unexplained := trace.Crash{Words: "panic: bug a", Unexplained: true}
	assert.Equal(t, map[int]trace.Crash{3: unexplained, 4: unexplained, 5: unexplained, 7: {Words: "panic: bug b"}}, k.attributed)
}

func TestACrashThatRecursOnlyByChanceIsNobodysFinding(t *testing.T) {
	k := (&fakeKEDA{batch: 100, bugs: []bug{{culprits: []int{0, 7}, times: 2}}}).search(8)
	require.Len(t, k.attributed, 8)
	for _, crash := range k.attributed {
		assert.True(t, crash.Unexplained)
	}
}

func TestAnotherCulpritDoesNotExplainACrash(t *testing.T) {
	k := (&fakeKEDA{batch: 100, bugs: []bug{{culprits: []int{0, 7}}, {culprits: []int{3}}}}).search(8)
	assert.Equal(t, []string{"panic: bug a", "panic: bug b", "panic: bug a"}, []string{k.attributed[0].Words, k.attributed[3].Words, k.attributed[7].Words})
	assert.Len(t, k.attributed, 3)
}

func TestASearchThatIsInterruptedBlamesNobody(t *testing.T) {
	assert.Empty(t, (&fakeKEDA{batch: 100, over: 1, bugs: []bug{{culprits: []int{1}}}}).search(8).attributed)
}
