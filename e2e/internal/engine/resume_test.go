package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func subjectOf(name, metric string) *subject {
	return &subject{
		Object: followup.Object{Scenario: testbed.Scenario{Scenario: &scenarios.Scenario{Name: name, Steps: []scenarios.Step{{Metric: metric}}}}},
		expect: func(cell *matrix.Cell) { cell.Verdict = matrix.VerdictOK },
	}
}

// resumed saves cells of a and b on two pairs, and resumes on the first pair after a change.
// It returns the cells that count, and how many the file then holds.
func resumed(t *testing.T, command string, change func(*Engine), subjects ...*subject) (counted []string, saved int) {
	_, first := pairOf(t, "1.26", "")
	_, second := pairOf(t, "1.30", "")
	e := &Engine{Options: Options{Out: t.TempDir()}, redactor: redactors{}}
	earlier, err := e.newResultsFile(command, nil, nil)
	require.NoError(t, err)
	for _, pair := range []matrix.Pair{first, second} {
		for _, name := range []string{"a", "b"} {
			cell := e.blankCell(subjectOf(name, "1"), pair)
			cell.Outcome, cell.Verdict = matrix.Created, matrix.VerdictUnexpected
			earlier.add(cell)
		}
	}
	require.NoError(t, earlier.save())
	earlier.release()

	change(e)
	file, err := e.newResultsFile(command, nil, nil)
	require.NoError(t, err)
	defer file.release()
	_, err = e.resume(file, []matrix.Pair{first}, subjects)
	require.NoError(t, err)
	for _, cell := range file.results.Cells {
		require.Equal(t, matrix.VerdictOK, cell.Verdict, "what counts is judged anew")
	}
	for _, cell := range file.results.Cells {
		counted = append(counted, cell.Scenario+" on "+string(cell.Kubernetes.Minor()))
	}
	return counted, len(file.whole().Cells)
}

func TestResumeKeepsNoCellThatWasMadeWithARealSecret(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	for name, test := range map[string]struct {
		hasRealSecrets bool
		operatorEnv    string
		isKept         bool
	}{
		"a secret of the object":   {true, "A=b", false},
		"a secret of the operator": {false, "DB_PASSWORD=hunter2", false},
		"no secret":                {false, "KEDA_RESTRICT_SECRET_ACCESS=true", true},
	} {
		e := engineWith(t, matrix.Settings{OperatorEnv: []string{test.operatorEnv}})
		s := subjectOf("a", "1")
		s.hasRealSecrets = test.hasRealSecrets
		cell := e.blankCell(s, pair)
		cell.Outcome = matrix.Created
		assert.Equal(t, test.isKept, cell.Fingerprint != "", name)

		e.Out = t.TempDir()
		file, err := e.newResultsFile(checkCommand, nil, nil)
		require.NoError(t, err)
		file.earlier = &matrix.Results{Command: checkCommand, Cells: []matrix.Cell{cell}}
		finished, err := e.resume(file, []matrix.Pair{pair}, []*subject{s})
		file.release()
		require.NoError(t, err)
		assert.Equal(t, test.isKept, finished[keyOf(cell)], name)
	}
}

func TestResumeDoesNotTryAgainWhatKEDADidOnce(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	for name, test := range map[string]struct {
		outcome matrix.Outcome
		repeats []matrix.Outcome
		isKept  bool
	}{
		"two findings":             {matrix.Flaky, []matrix.Outcome{matrix.Crash, matrix.Created}, true},
		"a finding and a time-out": {matrix.Flaky, []matrix.Outcome{matrix.Created, matrix.Inconclusive}, false},
		"a time-out":               {matrix.Inconclusive, nil, false},
	} {
		e := engineWith(t, matrix.Settings{})
		s := subjectOf("a", "1")
		cell := e.blankCell(s, pair)
		cell.Outcome = test.outcome
		cell.Evidence.Repeats = test.repeats

		e.Out = t.TempDir()
		file, err := e.newResultsFile("", nil, nil)
		require.NoError(t, err)
		file.earlier = &matrix.Results{Cells: []matrix.Cell{cell}}
		finished, err := e.resume(file, []matrix.Pair{pair}, []*subject{s})
		file.release()
		require.NoError(t, err)
		assert.Equal(t, test.isKept, finished[keyOf(cell)], name)
	}
}

func TestResumeKeepsOnlyWhatThisRunWouldMakeAgain(t *testing.T) {
	a, unchanged, build := subjectOf("a", "1"), func(*Engine) {}, thisBuild
	for name, test := range map[string]struct {
		command  string
		change   func(*Engine)
		subjects []*subject
		counted  []string
		saved    int
	}{
		"an object that is gone":    {checkCommand, unchanged, []*subject{a}, []string{"a on 1.26", "a on 1.30"}, 2},
		"an object that changed":    {checkCommand, unchanged, []*subject{a, subjectOf("b", "2")}, []string{"a on 1.26", "a on 1.30"}, 2},
		"a scenario not chosen":     {"", unchanged, []*subject{a}, []string{"a on 1.26", "a on 1.30"}, 4},
		"another --allow-network":   {checkCommand, func(e *Engine) { e.network = cluster.Open }, []*subject{a}, nil, 0},
		"other settings":            {checkCommand, func(e *Engine) { e.settings.OperatorEnv = []string{"A=b"} }, []*subject{a}, nil, 0},
		"another build of the tool": {"", func(*Engine) { thisBuild = func() string { return "next" } }, []*subject{a}, nil, 3},
	} {
		counted, saved := resumed(t, test.command, test.change, test.subjects...)
		thisBuild = build
		assert.ElementsMatch(t, test.counted, counted, name)
		assert.Equal(t, test.saved, saved, name)
	}
}
