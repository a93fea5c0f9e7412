package report_test

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func assertGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "if the change is right, run the test with -update")
}

func TestWhatIsAsExpectedTakesLittleRoom(t *testing.T) {
	brief := func(results *matrix.Results) string {
		var text strings.Builder
		require.NoError(t, report.Render(&text, "table", results, report.Terminal{}))
		return text.String()
	}
	assertGolden(t, "few-pairs-brief.txt", brief(fewPairs()))
	assertGolden(t, "scaling-brief.txt", brief(loadedCheck("2.12.1", "2.13.1", "2.16.1")))

	results := only("shop/api", loadedCheck("2.12.1"))
	sound := results.Cells[0]
	sound.Warnings = nil
	sound.Evidence.Quotes = nil
	sound.MadeUp = []matrix.MadeUp{matrix.MadeUpTarget}
	verdict.Warn(&sound, matrix.ShortHostName, "add the namespace")
	verdict.Warn(&sound, matrix.RedundantUpdate, "it writes for nothing")
	results.Cells = nil
	for i := range 15 {
		sound.Scenario = fmt.Sprint("shop/app-", i)
		results.Cells = append(results.Cells, sound)
	}
	text := brief(results)
	assert.LessOrEqual(t, strings.Count(text, "\n"), 50, text)
	assert.Equal(t, 1, strings.Count(text, "add the namespace"))
	assert.NotContains(t, text, "redundant-update")
	assert.Contains(t, text, "✓ shop/app-3 (on a made-up target, ⚑ short-host-name)")
	assert.Regexp(t, `15 objects on 1 pair: 15 ok; 15 have a warning; 15 ran on a made-up target.*\n$`, text)
}

func TestGoldenFiles(t *testing.T) {
	for _, c := range []struct {
		file, format string
		results      *matrix.Results
	}{
		{"few-pairs.txt", "table", fewPairs()},
		{"few-pairs.xml", "junit", fewPairs()},
		{"many-pairs.txt", "table", manyPairs()},
		{"many-pairs.md", "markdown", manyPairs()},
		{"check-one-pair.txt", "table", checkOn("1.26.15")},
		{"check.txt", "table", checkOn("1.22.4", "1.25.3", "1.26.15", "1.27.16")},
		{"check.md", "markdown", checkOn("1.22.4", "1.25.3", "1.26.15", "1.27.16")},
		{"scaling-one-pair.txt", "table", loadedCheck("2.12.1")},
		{"scaling.txt", "table", loadedCheck("2.12.1", "2.13.1", "2.16.1")},
		{"scaling.md", "markdown", loadedCheck("2.12.1", "2.13.1", "2.16.1")},
		{"scaling.xml", "junit", loadedCheck("2.12.1", "2.16.1")},
		{"hostile.md", "markdown", hostileRun("check", 1)},
	} {
		t.Run(c.file, func(t *testing.T) {
			assertGolden(t, c.file, render(t, c.format, c.results))
			slices.Reverse(c.results.Cells)
			assertGolden(t, c.file, render(t, c.format, c.results))
		})
	}
}

func TestGoldenPageData(t *testing.T) {
	data := regexp.MustCompile(`type="application/json">(.*)</script>`).FindStringSubmatch(render(t, "html", checkOn("1.26.15")))
	require.NotNil(t, data)
	// What an upgrade adds changes with each version that the matrix gains.
	var page struct{ Subjects, Squares, Setups, Findings, Labels, Cells, Search json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(data[1]), &page))
	text, err := json.Marshal(page)
	require.NoError(t, err)
	assertGolden(t, "check-page.json", strings.ReplaceAll(string(text), "},{", "},\n{")+"\n")
}

func TestGoldenChanges(t *testing.T) {
	before, after := fewPairs(), fewPairs()
	after.Cells[3] = cellOf("cpu-before-memory", "1.26.3", "2.12.1", matrix.Created, matrix.VerdictUnexpected, "KEDA made the HPA")
	before.Cells, after.Cells = before.Cells[3:], after.Cells[:8]
	var out strings.Builder
	require.NoError(t, report.RenderDiff(&out, verdict.Diff(before, after)))
	assertGolden(t, "changes.txt", out.String())

	loadedBefore := loadedCheck("2.12.1")
	loadedAfter := loadedCheck("2.12.1")
	loadedAfter.Cells[0].Scaling = steps(0, 1, 2, 4, 4, 3, 4)
	loadedAfter.Cells[1].Scaling = steps(0, 1, 5)
	loadedBefore.Cells[2] = cellOf("shop/orders", "1.27.16", "2.12.1", matrix.Error, matrix.VerdictUnexpected, lowercaseError)
	loadedAfter.Cells[2] = cellOf("shop/orders", "1.27.16", "2.12.1", matrix.Error, matrix.VerdictUnexpected, windowError)
	loadedBefore.Cells[2].Reason = string(verdict.ReconcileFails)
	loadedAfter.Cells[2].Reason = string(verdict.ReconcileFails)
	out.Reset()
	require.NoError(t, report.RenderDiff(&out, verdict.Diff(loadedBefore, loadedAfter)))
	assertGolden(t, "changes-of-a-check.txt", out.String())

	out.Reset()
	require.NoError(t, report.RenderDiff(&out, verdict.Diff(before, &matrix.Results{})))
	assert.Contains(t, out.String(), "Nothing was compared")
}

func TestEveryFormatTakesSparseResultsAndReportsAFailedWrite(t *testing.T) {
	bare := &matrix.Results{Cells: []matrix.Cell{{Scenario: "bare", Kubernetes: "1.26", KEDA: "2.12.1", Outcome: matrix.Loop, Verdict: matrix.VerdictOK}}}
	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	for _, format := range report.Formats() {
		assert.NotEmpty(t, render(t, format, &matrix.Results{}), format)
		assert.Contains(t, render(t, format, bare), "bare", format)
		require.ErrorIs(t, report.Render(closed, format, bare, report.Terminal{Verbose: true}), io.ErrClosedPipe, format)
	}
	require.ErrorContains(t, report.Render(io.Discard, "pdf", bare, report.Terminal{Verbose: true}), "choose from table, markdown")
}

func TestColourOnlyAddsSequences(t *testing.T) {
	for _, results := range []*matrix.Results{fewPairs(), manyPairs(), checkOn("1.26.15")} {
		var coloured strings.Builder
		require.NoError(t, report.Render(&coloured, "table", results, report.Terminal{Colour: true, Verbose: true}))
		assert.Contains(t, coloured.String(), "\x1b[1;31m")
		assert.Equal(t, render(t, "table", results), regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured.String(), ""))
	}
}

func TestTheTableFitsAndCutsNoWords(t *testing.T) {
	results := checkOn("1.26.15")
	results.Cells[0].Message = "Invalid value: spec.advanced.horizontalPodAutoscalerConfig.behavior.scaleDown.stabilizationWindowSeconds: 7200"
	check := render(t, "table", results)
	assert.Contains(t, strings.Join(strings.Fields(check), " "), results.Cells[0].Message)
	assert.Contains(t, strings.Join(strings.Fields(check), " "), lowercaseError)
	for line := range strings.SplitSeq(check+render(t, "table", wholeMatrix())+render(t, "table", loadedCheck("2.12.1", "2.16.1")), "\n") {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
	}
}

func TestAPairThatOneFaultSpoiltSaysSoOnce(t *testing.T) {
	results := &matrix.Results{}
	for _, name := range []string{"a", "b", "c"} {
		results.Cells = append(results.Cells, cellOf(name, "1.26.15", "2.12.1", matrix.Inconclusive, matrix.VerdictInconclusive, "etcd exited"))
	}
	assert.Equal(t, 1, strings.Count(render(t, "table", results), "etcd exited"))
}

func TestACrashThatSpoiltSeveralScenariosIsSaidOnce(t *testing.T) {
	results := wholeMatrix()
	for _, name := range []string{"a", "b", "c"} {
		cell := cellOf(name, "1.26.15", "2.12.1", matrix.Inconclusive, matrix.VerdictInconclusive, "panic: a race")
		cell.Reason = string(verdict.UnexplainedCrash)
		results.Cells = append(results.Cells, cell)
	}
	for _, format := range []string{"table", "markdown"} {
		text := render(t, format, results)
		assert.Equal(t, 1, strings.Count(text, "panic: a race"), format)
		assert.Contains(t, text, "a, b, c", format)
	}
}

func TestACheckShowsItsAdviceInEveryFormat(t *testing.T) {
	for _, format := range report.Formats() {
		text := render(t, format, checkOn("1.26.15", "1.27.16"))
		for _, want := range []string{"k8s/checkout.yaml:12", "Deployment checkout", "moves the cpu metric last", "List the cpu trigger last.", "https://example.com/issues/1"} {
			assert.Contains(t, text, want, format)
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, results := range []*matrix.Results{hostileRun("", 1), hostileRun("", 5), hostileRun("check", 1), hostileRun("check", 2), hostileLoad("check"), hostileLoad("")} {
		var changes strings.Builder
		require.NoError(t, report.RenderDiff(&changes, verdict.Diff(results, fewPairs())))
		table, page, markdown, junit := render(t, "table", results), render(t, "html", results), render(t, "markdown", results), render(t, "junit", results)
		for _, text := range []string{changes.String(), table, page, markdown, junit} {
			assert.NotRegexp(t, "[\x1b\r\u202e]", text)
		}

		assert.NotContains(t, page, "<img")
		assert.Equal(t, 2, strings.Count(page, "</script>"))

		outsideCode := regexp.MustCompile("(?ms)^ *````(text|sh)\n.*?^ *````$").ReplaceAllString(markdown, "")
		assert.NotRegexp(t, "[^\\\\]<(img|/script|!--|javascript)|[^\\\\]\\]\\(javascript|```|www\\.|\n *# heading", outsideCode)

		var parsed struct {
			Cases []struct {
				Name    string `xml:"name,attr"`
				Failure string `xml:"failure"`
			} `xml:"testsuite>testcase"`
		}
		require.NoError(t, xml.Unmarshal([]byte(junit), &parsed))
		require.Len(t, parsed.Cases, len(results.Cells))
		assert.Equal(t, plaintext.Line(hostile), parsed.Cases[0].Name)
		assert.Contains(t, parsed.Cases[0].Failure, plaintext.Block(hostile))
	}
}

func TestTheReproduceCommandIsQuoted(t *testing.T) {
	results := &matrix.Results{Cells: []matrix.Cell{cellOf("it's $(mine)", "1.26.15", "2.12.1", matrix.Created, matrix.VerdictOK, "")}}
	assert.Contains(t, render(t, "markdown", results), `keda-compat run --k8s 1.26.15 --keda 2.12.1 --scenario 'it'"'"'s $(mine)' --backend process --source packages`)
}

func TestTheWholeMatrixStaysSmall(t *testing.T) {
	results := wholeMatrix()
	page := render(t, "html", results)
	assert.LessOrEqual(t, strings.Count(page, "must be either Utilization"), 3, "for its cells, a search's hit, and an upgrade that fixes it")
	assert.Less(t, len(page), 320<<10)
	assert.NotContains(t, render(t, "markdown", results), "leaves out")
}

func TestMarkdownStaysUnderOneMiB(t *testing.T) {
	for _, command := range []string{"", "check"} {
		results := &matrix.Results{Command: command}
		for i := range 40 {
			results.Cells = append(results.Cells, cellOf(fmt.Sprint("s", i), "1.26.15", "2.12.1", matrix.Error, matrix.VerdictUnexpected, strings.Repeat("x", 40<<10)))
		}
		results.Cells[0].Message = strings.Repeat("y", 2<<20)
		markdown := render(t, "markdown", results)
		assert.Less(t, len(markdown), 1<<20)
		assert.Contains(t, markdown[:400], "40 unexpected")
		assert.Contains(t, markdown[len(markdown)-200:], "leaves out")
	}
}

func TestAMaintainersPageIsShortAndHasTheYAMLOnce(t *testing.T) {
	const text = "title: A slip of mine\nwant: created\n"
	results := only("capital-true", published(t))
	description := results.Scenarios["capital-true"]
	description.YAML = text
	results.Scenarios["capital-true"] = description
	page := render(t, "markdown", results)
	assert.Regexp(t, `^# .*\n\nFails .* KEDA 2\.`, page)
	assert.Equal(t, 1, strings.Count(page, text))
	assert.Equal(t, 1, strings.Count(page, "keda-compat run"))
	assert.Less(t, strings.Count(page, "\n"), 70, page)
}

func TestWhatOKWouldHideIsInTheSummaryAndTheGrid(t *testing.T) {
	results := only("shop/api", loadedCheck("2.12.1"))
	assert.NotContains(t, render(t, "markdown", results), "⚑")
	verdict.Warn(&results.Cells[0], matrix.NeverScalesUp, "it stays at 0")
	assert.Regexp(t, `(?s)1 ok; 1 never scales up\..*\| ⚑1 \|`, render(t, "markdown", results))
}

func TestAPairThatWasNotRunHasAPlainReason(t *testing.T) {
	page := render(t, "markdown", published(t))
	assert.Contains(t, page, "KEDA 2.21.2 could not be compiled, as it needs Go 1.27.4 or later.")
	assert.NotContains(t, page, "403 Forbidden")
	assert.Contains(t, page, "(Not run here: KEDA 2.18")
}
