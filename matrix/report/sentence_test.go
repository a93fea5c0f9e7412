package report_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func TestSentencesOfTheWholeMatrix(t *testing.T) {
	kubernetes, keda := allVersions()
	results := madeUpRun(kubernetes, keda, 1)
	for scenario, want := range map[string]string{
		"cpu-before-memory": "Loops on Kubernetes 1.20–1.26 with KEDA 2.8.2–2.12.1 (incompatible pairs aside); works on 128 other pairs; 15 pairs gave no answer.",
		"lowercase":         "Fails in the operator on Kubernetes 1.20–1.34 with KEDA 2.4.0, 2.8.2–2.17.1 and 2.19.1–2.20.1 (incompatible pairs aside); works on 12 other pairs; 15 pairs gave no answer.",
		"more-00":           "Works on 156 pairs; 15 pairs gave no answer.",
	} {
		assert.Equal(t, want, report.Sentence(results, scenario))
	}
}

func TestAnUnwantedHPAIsNotCalledWorking(t *testing.T) {
	for _, verdict := range []matrix.Verdict{matrix.VerdictKnownIssue, matrix.VerdictUnexpected} {
		results := &matrix.Results{Cells: []matrix.Cell{
			cellOf("paused", "1.25.3", "2.10.1", matrix.Created, verdict, ""),
			cellOf("paused", "1.25.3", "2.11.2", matrix.NoHPA, matrix.VerdictOK, ""),
		}}
		assert.Equal(t, "Gets an HPA on Kubernetes 1.25 with KEDA 2.10.1; gets no HPA on 1 other pair.",
			report.Sentence(results, "paused"))
	}
}

// randomRun is the made-up matrix with holes, unanswered cells, odd outcomes and second backends.
func randomRun(random *rand.Rand) *matrix.Results {
	kubernetes, keda := allVersions()
	noise, width := random.Float64()*random.Float64()*0.3, 1+random.IntN(15)
	first := random.IntN(16 - width)
	scenario := []string{"cpu-before-memory", "lowercase", "window-too-long"}[random.IntN(3)]
	outcomes := append(matrix.Findings(), matrix.Inconclusive, matrix.Flaky, matrix.NotRun, matrix.NotRun)
	results := &matrix.Results{Cells: []matrix.Cell{cellOf("s", "1.19.0", "2.4.0", matrix.NotRun, matrix.VerdictInconclusive, "")}}
	for _, k8s := range kubernetes[first : first+width] {
		for _, release := range keda[random.IntN(2):] {
			cell := madeUpCell(scenario, k8s, release)
			cell.Scenario = "s"
			if random.Float64() < noise {
				if random.IntN(3) == 0 {
					results.Cells = append(results.Cells, cell)
				}
				if random.IntN(3) == 0 {
					continue
				}
				cell.Backend, cell.Outcome = "kind", outcomes[random.IntN(len(outcomes))]
				cell.Verdict = matrix.VerdictKnownIssue
			}
			results.Cells = append(results.Cells, cell)
		}
	}
	return results
}

// expand lists every minor that a reader would take "2.4, 2.8–2.10 and 2.12" to mean.
func expand(t *testing.T, list string) (minors []string) {
	for _, span := range regexp.MustCompile(`(\d)\.(\d+)(?:\.\d+)?(?:–\d\.(\d+)(?:\.\d+)?)?`).FindAllStringSubmatch(list, -1) {
		from, err := strconv.Atoi(span[2])
		require.NoError(t, err)
		to, _ := strconv.Atoi(span[3]) // 0 where there is no range
		for minor := from; minor <= max(from, to); minor++ {
			minors = append(minors, fmt.Sprintf("%s.%d", span[1], minor))
		}
	}
	return minors
}

// The test reads each sentence as a person would, and looks up every pair that it speaks of.
func TestASentenceClaimsOnlyWhatWasSeen(t *testing.T) {
	const mixed, silent = matrix.Outcome("mixed"), matrix.Outcome("silent")
	verbs := map[string]matrix.Outcome{
		"crashes keda": matrix.Crash, "is rejected": matrix.Rejected, "fails in the operator": matrix.Error, "loops": matrix.Loop,
		"does the wrong thing": matrix.Wrong, "is deleted cleanly": matrix.Deleted, "gets no hpa": matrix.NoHPA, "works": matrix.Created,
		"gets an hpa": matrix.Created, "has differing results": mixed,
	}
	place := regexp.MustCompile(`kubernetes (.+?) with keda (.+?)(?:, and on|$)`)
	count := regexp.MustCompile(`^(all )?(\d+) (?:other |compatible )?pair`)
	rangesRead := 0
	for seed := range uint64(200) {
		results := randomRun(rand.New(rand.NewPCG(seed, 0)))
		sentence := report.Sentence(results, "s")
		context := fmt.Sprintf("seed %d: %s", seed, sentence)

		seen, unmentioned := map[string]matrix.Outcome{}, map[matrix.Outcome]int{}
		for _, cell := range results.Cells {
			if cell.Outcome == matrix.NotRun && cell.Verdict == matrix.VerdictOK {
				continue
			}
			if !slices.Contains(matrix.Findings(), cell.Outcome) {
				cell.Outcome = silent
			}
			pair := string(cell.Kubernetes.Minor() + "/" + cell.KEDA.Minor())
			if earlier, twice := seen[pair]; twice && earlier != cell.Outcome {
				cell.Outcome = mixed
			}
			seen[pair] = cell.Outcome
		}
		for _, outcome := range seen {
			unmentioned[outcome]++
		}
		delete(unmentioned, matrix.Incompatible)
		if strings.HasPrefix(sentence, "No ") {
			delete(unmentioned, silent)
			require.Empty(t, unmentioned, context)
			continue
		}

		clauses := strings.Split(strings.ToLower(strings.TrimSuffix(sentence, ".")), "; ")
		for _, clause := range clauses {
			verb, where, _ := strings.Cut(clause, " on ")
			outcome, claimed := verbs[verb], 0
			if pairs, found := strings.CutSuffix(clause, " gave no answer"); found {
				outcome, where = silent, pairs
			}
			if number := count.FindStringSubmatch(where); number != nil {
				claimed, _ = strconv.Atoi(number[2])
				require.True(t, number[1] == "" || len(clauses) == 1, context)
			}
			for _, block := range place.FindAllStringSubmatch(where, -1) {
				rangesRead += strings.Count(block[0], "–")
				for _, kubernetes := range expand(t, block[1]) {
					for _, keda := range expand(t, block[2]) {
						if got := seen[kubernetes+"/"+keda]; got != matrix.Incompatible || !strings.Contains(where, "incompatible pairs aside") {
							require.Equal(t, outcome, got, "%s/%s, %s", kubernetes, keda, context)
							claimed++
						}
					}
				}
			}
			require.Equal(t, unmentioned[outcome], claimed, context)
			delete(unmentioned, outcome)
		}
		require.Empty(t, unmentioned, context)
	}
	assert.Greater(t, rangesRead, 100, "too few sentences had ranges to prove anything")
}

func TestAPatchNeverSpeaksForItsMinor(t *testing.T) {
	for want, outcomes := range map[string]map[matrix.Version]matrix.Outcome{
		"KEDA 2.17.0;":            {"2.16.1": matrix.Created, "2.17.0": matrix.Rejected},
		"KEDA 2.16.1 and 2.17.3;": {"2.16.1": matrix.Rejected, "2.17.0": matrix.Created, "2.17.3": matrix.Rejected},
		"KEDA 2.13.1–2.14.0;":     {"2.13.1": matrix.Rejected, "2.14.0": matrix.Rejected, "2.14.1": matrix.Created},
	} {
		results := &matrix.Results{}
		for keda, outcome := range outcomes {
			verdict := map[matrix.Outcome]matrix.Verdict{matrix.Created: matrix.VerdictOK, matrix.Rejected: matrix.VerdictKnownIssue}[outcome]
			results.Cells = append(results.Cells, cellOf("s", "1.30.3", keda, outcome, verdict, ""))
		}
		markdown := render(t, "markdown", results)
		assert.Contains(t, report.Sentence(results, "s"), "Is rejected on Kubernetes 1.30 with "+want)
		assert.NotRegexp(t, `\| 2\.\d+ \|`, markdown)
	}
}

func TestAWideGridIsSplitAndLosesNoPair(t *testing.T) {
	kubernetes, keda := allVersions()
	overview, _, _ := strings.Cut(render(t, "markdown", madeUpRun(kubernetes, keda, 5)), "\n## ")
	pairs, rows := 0, 0
	for line := range strings.Lines(overview) {
		squares := strings.Split(strings.Trim(line, "|\n"), "|")
		if strings.HasPrefix(line, "| **") {
			assert.LessOrEqual(t, len(squares), 11)
			pairs, rows = pairs+len(expand(t, squares[0]))*(len(squares)-1), rows+1
		}
	}
	assert.Equal(t, len(kubernetes)*len(keda), pairs)
	assert.Less(t, rows, 2*len(kubernetes))
}
