package explore

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary/varytest"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// fakePlayer has two pairs. The newer one is broken for the specs that its rule picks.
type fakePlayer struct {
	isBroken func(spec string) bool
	reason   verdict.Reason
	// clusters counts the times that they were stopped.
	clusters int
}

func (f *fakePlayer) Close(context.Context) { f.clusters++ }

func (f *fakePlayer) Play(ctx context.Context, jobs [][]Job) ([][]*finding.Observation, error) {
	seen := make([][]*finding.Observation, len(jobs))
	for pair := range jobs {
		seen[pair] = make([]*finding.Observation, len(jobs[pair]))
		for i, job := range jobs[pair] {
			judged := judge.Judgement{Outcome: matrix.Created, Reason: verdict.HPACreated}
			if pair == 1 && f.isBroken(varytest.Spec(job.Case)) {
				judged = judge.Judgement{Outcome: f.reason.Outcome(), Reason: f.reason, Quote: "the clashing settings"}
			}
			if ctx.Err() == nil {
				seen[pair][i] = &finding.Observation{Judgement: judged, AsScenario: judged}
			}
		}
	}
	return seen, nil
}

// clash needs one field, and either of two others.
func clash(spec string) bool {
	return strings.Contains(spec, "needed") && (strings.Contains(spec, "either") || strings.Contains(spec, "or:"))
}

func newExploration(t *testing.T, player *fakePlayer) *Exploration {
	own := varytest.Case(t, "apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: spare}}", varytest.Apply(
		`cooldownPeriod: 9, triggers: [{type: spare, metadata: {a: b}}, {type: till, name: spare, metadata: {either: a, needed: b, or: c, spare: d}}]`))
	return &Exploration{
		Pairs: varytest.Pairs("1.30/2.12.1", "1.30/2.20.2"), Player: player, Releases: varytest.Releases(t, "2.12.1", "2.20.2"),
		Starts: vary.Starts{Own: []vary.Case{own}}, For: time.Nanosecond, Out: t.TempDir(), Hide: strings.Clone, Say: t.Logf,
	}
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func written(t *testing.T, dir, name string) *scenarios.Scenario {
	all, err := scenarios.Load(dir)
	require.NoError(t, err)
	one, err := scenarios.Select(all, name)
	require.NoError(t, err)
	return one[0]
}

func TestAFindingIsShrunkUntilNothingCanGo(t *testing.T) {
	x := newExploration(t, &fakePlayer{isBroken: clash, reason: verdict.ReconcileFails})
	summary, err := x.Run(t.Context())
	require.NoError(t, err)
	require.Len(t, summary.Findings, 1, "many cases have it")

	scenario := written(t, x.dir(findingsDir), "stops-till")
	assert.Equal(t, varytest.Case(t, varytest.Apply("triggers: [{type: till, metadata: {needed: b, or: c}}]")).Fields(), vary.CaseOf(scenario).Fields())
	assert.Len(t, scenario.Steps, 1)
	assert.Equal(t, []scenarios.Known{{Kubernetes: "1.30", KEDA: "2.20.2", Outcome: matrix.Error, Reason: scenarios.AnyOf{"reconcile-fails"}, Symptom: scenarios.AnyOf{"the clashing settings"}}}, scenario.Known)
	assert.Len(t, filesIn(t, x.Out), 3, "the scenario, its draft and the summary")
	assert.ErrorContains(t, CheckOut(x.Out), "never overwritten")
}

func TestAnObjectIsCalledBrokenOnlyIfEveryPairAnswered(t *testing.T) {
	for onOlderPair, want := range map[verdict.Reason]string{
		verdict.HPACreated:       "^$",
		verdict.ReconcileFails:   "works on no pair",
		verdict.RefusedBySchema:  "works on no pair",
		verdict.UnexplainedCrash: `got no answer on 1.30/2.12.1 \(unexplained-crash\)`,
		verdict.TimedOut:         "got no answer on 1.30/2.12.1",
		verdict.ServerAbsent:     `got no answer on 1.30/2.12.1 \(server-absent\)`,
	} {
		x := newExploration(t, nil)
		var said strings.Builder
		x.Say = func(format string, args ...any) { fmt.Fprintf(&said, format, args...) }
		played := finding.Played{Case: x.Starts.Own[0], Pairs: x.Pairs}
		x.own = map[vary.ID]bool{played.Case.ID(): true}
		for _, reason := range []verdict.Reason{onOlderPair, verdict.ReconcileFails} {
			played.Seen = append(played.Seen, &finding.Observation{Judgement: judge.Judgement{Outcome: reason.Outcome(), Reason: reason}})
		}
		x.noteUnsound(played)
		assert.Regexp(t, want, said.String(), onOlderPair)
	}
}

func TestWhatAFreshClusterDoesNotShowIsNotWritten(t *testing.T) {
	player := &fakePlayer{reason: verdict.ReconcileFails}
	player.isBroken = func(spec string) bool { return player.clusters == 0 && clash(spec) }
	x := newExploration(t, player)
	summary, err := x.Run(t.Context())
	require.NoError(t, err)
	assert.Empty(t, summary.Findings)
	assert.Equal(t, 1, summary.Unconfirmed)
	assert.Contains(t, filesIn(t, x.Out)["unconfirmed/stops-till.yaml"], "NOT confirmed")
	assert.Empty(t, filesIn(t, x.dir(findingsDir)))
}

func TestSuspectsThatShareAFileDoNotLoseIt(t *testing.T) {
	x := newExploration(t, nil)
	x.sharing = map[string]int{}
	found := finding.Finding{Case: x.Starts.Own[0], Kind: finding.Fails, Good: finding.None}
	for range 3 {
		x.suspects = append(x.suspects, &suspect{Finding: found})
		require.NoError(t, x.keep(x.suspects[len(x.suspects)-1]))
	}
	require.NoError(t, x.mergeAlike())
	require.Len(t, x.suspects, 1)
	assert.FileExists(t, x.suspects[0].file)
	require.NoError(t, x.forget(x.suspects[0]))
	assert.Empty(t, filesIn(t, x.Out))
}

func TestTwoFindingsWithOneScenarioAreListedOnce(t *testing.T) {
	x := newExploration(t, &fakePlayer{isBroken: clash, reason: verdict.ReconcileFails})
	played, err := x.play(t.Context(), []request{{Job: Job{Case: x.Starts.Own[0]}}})
	require.NoError(t, err)
	s := &suspect{Finding: played[0].Findings()[0], played: played[0]}
	for range 2 {
		require.NoError(t, x.write(s, x.claim(s), played[0]))
	}
	assert.Len(t, x.summary.Findings, 1)
}

func TestAConfirmationThatIsCutShortHasWrittenItsFirstRound(t *testing.T) {
	ctx, cut := context.WithCancel(t.Context())
	x := newExploration(t, &fakePlayer{isBroken: clash, reason: verdict.ReconcileFails})
	x.sharing = map[string]int{}
	var applies []string
	for i := range confirmedAtOnce + 1 {
		applies = append(applies, varytest.Apply(fmt.Sprintf("triggers: [{type: till%d, metadata: {needed: b, or: c}}]", i)))
	}
	all := varytest.Case(t, applies...)
	for step := range slices.Chunk(all.Steps, 1) {
		played, err := x.play(ctx, []request{{Job: Job{Case: vary.Case{Steps: step, Subject: all.Subject}}}})
		require.NoError(t, err)
		x.suspects = append(x.suspects, &suspect{Finding: played[0].Findings()[0], played: played[0]})
	}
	x.Hide = func(text string) string {
		cut()
		return text
	}
	require.NoError(t, x.confirm(ctx))
	assert.Len(t, x.summary.Findings, confirmedAtOnce)
	assert.Len(t, x.suspects, 1)
}

func TestAnInterruptKeepsWhatWasFound(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	player := &fakePlayer{isBroken: clash, reason: verdict.ReconcileFails}
	x := newExploration(t, player)
	x.For = time.Hour
	x.Say = func(string, ...any) {
		if ctx.Err() == nil {
			written(t, x.dir(unconfirmedDir), "stops-*")
			interrupt()
		}
	}
	summary, err := x.Run(ctx)
	require.NoError(t, err)
	assert.Contains(t, summary.String(), "interrupted")
	assert.Len(t, written(t, x.dir(findingsDir), "stops-*").Steps, 2, "as it was found")
}

// slowPlayer takes a time of its own for each batch, and notes the cases.
type slowPlayer struct {
	fakePlayer
	pause func() time.Duration

	lock  sync.Mutex
	cases []vary.ID
}

func (s *slowPlayer) Play(ctx context.Context, jobs [][]Job) ([][]*finding.Observation, error) {
	s.lock.Lock()
	for _, job := range jobs[0] {
		s.cases = append(s.cases, job.Case.ID())
	}
	pause := s.pause()
	s.lock.Unlock()
	time.Sleep(pause)
	return s.fakePlayer.Play(ctx, jobs)
}

func TestASeedGivesTheSameCasesWhicheverBatchEndsFirst(t *testing.T) {
	casesWith := func(pauses ...time.Duration) (cases []vary.ID) {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			player := &slowPlayer{fakePlayer: fakePlayer{isBroken: clash, reason: verdict.ReconcileFails}}
			player.pause = func() time.Duration {
				pauses = append(pauses[1:], pauses[0])
				return pauses[0]
			}
			x, ended := newExploration(t, nil), 0
			x.Player, x.For = player, time.Hour
			x.Say = func(string, ...any) {
				ended++
				if ended == 3 {
					interrupt()
				}
			}
			x.groups, x.sharing = map[string]bool{}, map[string]int{}
			require.NoError(t, x.generate(ctx))
			cases = player.cases
		})
		return cases
	}
	first := casesWith(time.Second, time.Minute)
	assert.Greater(t, len(first), 100)
	assert.ElementsMatch(t, first, casesWith(time.Minute, time.Second))
}

func TestNoBatchBeginsThatWouldOnlyGetItsTurnAfterTheEnd(t *testing.T) {
	x := &Exploration{For: 10 * time.Minute, summary: Summary{Generating: 9 * time.Minute}}
	assert.True(t, x.hasTimeAfter(0, 4))
	assert.False(t, x.hasTimeAfter(1, 4))
	assert.True(t, x.hasTimeAfter(1, 40))
	assert.False(t, x.hasTimeAfter(1, 0))
}

func TestMostCasesArePlayedOnceForEachVersion(t *testing.T) {
	c := vary.Case{}
	for c.ID()%onAllPairsEvery == 0 {
		c.Steps = append(c.Steps, scenarios.Step{})
	}
	first := func(pairs ...string) []int { return (&Exploration{Pairs: varytest.Pairs(pairs...)}).firstPairs(c) }
	assert.Equal(t, []int{0, 3}, first("1.25/2.12.1", "1.30/2.12.1", "1.25/2.20.2", "1.30/2.20.2"))
	assert.Equal(t, []int{0, 1, 2}, first("1.30/2.12.1", "1.30/2.16.1", "1.30/2.20.2"))
	assert.Equal(t, []int{0, 1, 4}, first("1.25/2.8.2", "1.25/2.12.1", "1.30/2.12.1", "1.25/2.20.2", "1.30/2.20.2"))
	assert.Nil(t, first("1.25/2.8.2", "1.21/2.12.1"), "no line leads through both")
}

func TestAPublicRunOnlyCountsACrash(t *testing.T) {
	for _, isPublic := range []bool{true, false} {
		player := &fakePlayer{isBroken: clash, reason: verdict.Crashed}
		x := newExploration(t, player)
		x.Public = isPublic
		var everything strings.Builder
		look := func() {
			for name, text := range filesIn(t, x.Out) {
				everything.WriteString(name + text)
			}
		}
		x.Say = func(string, ...any) { look() }
		summary, err := x.Run(t.Context())
		require.NoError(t, err)
		look()
		everything.WriteString(summary.String())
		for _, detail := range []string{"till", "needed", "clashing"} {
			assert.Equal(t, !isPublic, strings.Contains(everything.String(), detail), detail)
		}
		assert.Equal(t, isPublic, strings.Contains(summary.markdown(), "only counted in a public run: 1."))
	}
}

func TestAPublicRunKeepsBackAFailureThatTurnsOutToCrash(t *testing.T) {
	player := &fakePlayer{reason: verdict.ReconcileFails}
	player.isBroken = func(spec string) bool {
		if player.clusters > 0 {
			player.reason = verdict.Crashed
		}
		return clash(spec)
	}
	x := newExploration(t, player)
	x.Public = true
	summary, err := x.Run(t.Context())
	require.NoError(t, err)
	assert.Positive(t, summary.Unconfirmed)
	assert.Len(t, filesIn(t, x.Out), 1, "only the summary")
}

func TestACrashThatDidNotRecurIsCountedAndIsNoFinding(t *testing.T) {
	summary, err := newExploration(t, &fakePlayer{isBroken: clash, reason: verdict.UnexplainedCrash}).Run(t.Context())
	require.NoError(t, err)
	assert.Empty(t, summary.Findings)
	assert.Regexp(t, `did not come again: [1-9]`, summary.String())
}

func TestANewerFieldIsCountedAndIsNoFinding(t *testing.T) {
	x := newExploration(t, &fakePlayer{isBroken: func(spec string) bool { return strings.Contains(spec, "initialCooldownPeriod") }, reason: verdict.RefusedBySchema})
	x.Starts.Own = []vary.Case{varytest.Case(t, varytest.Apply("initialCooldownPeriod: -1, triggers: [{type: till, metadata: {}}]"))}
	summary, err := x.Run(t.Context())
	require.NoError(t, err)
	assert.Empty(t, summary.Findings)
	assert.Positive(t, summary.Newer)
}
