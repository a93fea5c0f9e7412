package report_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const noStandIn = "there is no stand-in for this type"

// steps pairs the default loads with counts. A negative count is a step that gave none.
func steps(counts ...int) []matrix.LoadStep {
	loads := []string{"0", "1", "10", "100", "1000", "down", "cron-open"}
	var scaling []matrix.LoadStep
	for i, count := range counts {
		if count >= 0 {
			scaling = append(scaling, matrix.LoadStep{Load: loads[i], Replicas: count})
		}
	}
	return scaling
}

func externalMetric(name, target string) string {
	return fmt.Sprintf(`{"type":"External","external":{"metric":{"name":%q},"target":{"type":"AverageValue","averageValue":%q}}}`, name, target)
}

func specWith(metrics ...string) json.RawMessage {
	return json.RawMessage(`{"maxReplicas":100,"metrics":[` + strings.Join(metrics, ",") + `]}`)
}

// loadedCheck has an object that scales alike everywhere, one that changes in KEDA 2.16 and lacks a
// count in 2.13, a ScaledJob, and one with a trigger that is not read.
func loadedCheck(releases ...matrix.Version) *matrix.Results {
	results := &matrix.Results{Command: "check"}
	for _, keda := range releases {
		object := func(name string, scaling []matrix.LoadStep, triggers ...matrix.Trigger) matrix.Cell {
			cell := cellOf("shop/"+name, "1.27.16", keda, matrix.Created, matrix.VerdictOK, "KEDA made the HPA")
			cell.Origin = "k8s/" + name + ".yaml:1"
			cell.Scaling = scaling
			cell.Triggers = triggers
			cell.Evidence.HPA = specWith(externalMetric("s0-"+string(keda), "5"))
			return cell
		}
		redis := matrix.Trigger{Type: "redis", Read: true, Request: "LLEN jobs"}
		api := object("api", steps(0, 1, 2, 20, 100, 3, 5), redis, matrix.Trigger{Type: "cron", Read: true})
		reports := object("reports", nil, redis, matrix.Trigger{Type: "solr", Why: noStandIn})
		mail := object("mail", steps(0, 1, 5, 10, 10, 0), redis)
		mail.Message = "the ScaledJob is ready"
		mail.Evidence.HPA = nil
		orders := object("orders", steps(0, 1, 2, 20, 100, 3), matrix.Trigger{Type: "prometheus", Read: true, Request: "GET /api/v1/query query=sum(jobs)"})
		if keda == "2.13.1" {
			orders.Scaling = steps(0, 1, -1, 20, 100, 3)
		}
		if keda.Compare("2.16.0") > 0 {
			orders.Scaling = steps(0, 1, 2, 10, 100, 0)
			orders.Triggers[0].Request += " namespace=shop"
			orders.Evidence.HPA = specWith(externalMetric("s0-prometheus", "10"))
			orders.Warnings = []matrix.Warning{matrix.ScalingDiffers}
			orders.Evidence.Quotes = []matrix.Quote{{From: "keda-compat", Text: "load 100 → 10 replicas instead of 20", Warning: matrix.ScalingDiffers}}
		}
		results.Cells = append(results.Cells, api, mail, orders, reports)
	}
	return results
}

func only(name string, results *matrix.Results) *matrix.Results {
	results.Cells = slices.DeleteFunc(results.Cells, func(cell matrix.Cell) bool { return cell.Scenario != name })
	return results
}

// hostileLoad has the hostile text in every field that load fills, both shared and differing.
func hostileLoad(command string) *matrix.Results {
	results := hostileRun(command, 2)
	quoted, _ := json.Marshal(hostile)
	for i := range results.Cells {
		cell := &results.Cells[i]
		cell.Triggers = []matrix.Trigger{{Type: hostile, Why: hostile, Request: fmt.Sprint(hostile, i)}}
		cell.Scaling = []matrix.LoadStep{{Load: hostile, Replicas: 1}, {Load: hostile + "2", Replicas: i}}
		cell.MissingLoads = []matrix.MissingLoad{{Load: hostile, Why: hostile}}
		cell.Evidence.HPA = fmt.Appendf(nil, `{%s:%d}`, quoted, i)
	}
	return results
}

func textFormats() []string { return []string{"table", "markdown", "html", "junit"} }

func TestEveryFormatShowsReplicasByLoad(t *testing.T) {
	for _, command := range []string{"check", ""} {
		results := loadedCheck("2.12.1")
		results.Command = command
		for _, format := range textFormats() {
			text := render(t, format, results)
			assert.Contains(t, text, "load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 20, 1000 → 100, server down → 3, cron open → 5", format)
			assert.Contains(t, text, "load 0 → 0 Jobs, 1 → 1, 10 → 5", format)
			assert.Contains(t, text, "trigger 2 (solr): "+noStandIn, format)
		}
	}
}

func TestAbsenceIsNoDifference(t *testing.T) {
	results := only("shop/orders", loadedCheck("2.12.1", "2.13.1", "2.14.1"))
	results.Cells[1].Triggers[0].Request = ""
	results.Cells[2] = cellOf("shop/orders", "1.27.16", "2.14.1", matrix.Error, matrix.VerdictUnexpected, "no")
	results.Cells[2].Origin = results.Cells[0].Origin
	for _, format := range textFormats() {
		assert.NotContains(t, render(t, format, results), "differs", format)
	}
	assert.Contains(t, render(t, "markdown", results), "1 → 1, 100 → 20, 1000 → 100, server down → 3 (on 1.27/2.12.1, 1.27/2.13.1)")
}

// lackingALoad has one object on two pairs, of which the second has no count while its server is down.
func lackingALoad() *matrix.Results {
	results := only("shop/orders", loadedCheck("2.12.1", "2.14.1"))
	results.Cells[1].Scaling = steps(0, 1, 2, 20, 100)
	results.Cells[1].MissingLoads = []matrix.MissingLoad{{Load: "down", Why: "its polling interval is too long"}}
	return results
}

func TestOnePairsCountIsNeverShownForBoth(t *testing.T) {
	for _, format := range []string{"table", "markdown", "html", "github"} {
		text := render(t, format, lackingALoad())
		assert.Contains(t, text, "server down → 3 replicas (on 1.27/2.12.1)", format)
		assert.Regexp(t, `1000 → 100["\n]`, text, format)
	}
	merged := lackingALoad()
	merged.Command = ""
	merged.Cells[1].MissingLoads = nil
	assert.NotContains(t, render(t, "markdown", merged), "and 1 more", "an example stands only for cells with its counts")
}

func TestAMissingLoadIsMarkedInEveryFormat(t *testing.T) {
	for _, command := range []string{"check", ""} {
		results := lackingALoad()
		results.Command = command
		for _, format := range append(textFormats(), "github") {
			assert.Regexp(t, "○ no count.*server down: its polling interval is too long", render(t, format, results), format)
		}
		assert.Equal(t, junitCounts{Tests: 2, Skipped: 1}, parseJUnit(t, results).junitCounts)
		assert.Regexp(t, "(?m)^::notice .*2.14.1%0A.*○ no count: server down", render(t, "github", results))
		assert.Contains(t, render(t, "html", results), "Is accepted on all 2 compatible pairs; a load step has no count on 1 pair.")
	}
	table := render(t, "table", lackingALoad())
	assert.Contains(t, table, "○ shop/orders")
	assert.Contains(t, table, "1 object on 2 pairs: 1 not read; 1 load step without a count.")
}

func TestTwoBackendsWithOtherReplicasGiveNoAnswer(t *testing.T) {
	results := only("shop/api", loadedCheck("2.12.1", "2.12.1", "2.14.1"))
	results.Cells[1].Backend = "kind"
	assert.Equal(t, 1, planOf(t, results, "1.27/2.12", "1.27/2.14").Unaffected)
	results.Cells[1].Scaling = steps(0, 1, 2, 4, 4, 3, 4)
	assert.Equal(t, []string{"shop/api"}, planOf(t, results, "1.27/2.12", "1.27/2.14").groups()["not-compared"])
}

func TestHPAsAreComparedByField(t *testing.T) {
	const cpu = `{"type":"Resource","resource":{"name":"cpu","target":{"averageUtilization":50}}}`
	const sidecar = `{"type":"ContainerResource","containerResource":{"name":"cpu","container":"proxy","target":{"averageUtilization":50}}}`
	queue := externalMetric("s1-queue", "5")
	for _, c := range []struct {
		before, after json.RawMessage
		want          string
	}{
		{specWith(cpu, queue), specWith(externalMetric("renamed", "5"), cpu), ""},
		{[]byte(`{"behavior":null}`), []byte(`{}`), ""},
		{specWith(cpu), []byte(`[]`), ""},
		{specWith(cpu, cpu), specWith(cpu), "metrics[cpu 2].target.averageUtilization: 50 on 1.27/2.12.1; none on 1.27/2.13.1"},
		{specWith(cpu), specWith(sidecar), "metrics[cpu of proxy].target.averageUtilization: none on 1.27/2.12.1; 50 on 1.27/2.13.1"},
		{[]byte(`{"maxReplicas":10000000}`), []byte(`{"maxReplicas":1}`), "maxReplicas: 10000000 on 1.27/2.12.1; 1 on"},
		{[]byte(`{"behavior":{"scaleUp":{"policies":[{"value":4}]}}}`), []byte(`{}`), `behavior.scaleUp.policies: [{"value":4}] on`},
	} {
		results := only("shop/api", loadedCheck("2.12.1", "2.13.1"))
		results.Cells[0].Evidence.HPA = c.before
		results.Cells[1].Evidence.HPA = c.after
		text := render(t, "markdown", results)
		assert.Contains(t, text, c.want)
		assert.Equal(t, c.want != "", strings.Contains(text, "differs"), "%s and %s", c.before, c.after)
	}
}

func TestCellsWithoutLoadAreNotCompared(t *testing.T) {
	results := only("shop/api", loadedCheck("2.12.1", "2.13.1"))
	for i := range results.Cells {
		results.Cells[i].Triggers = nil
		results.Cells[i].Scaling = nil
	}
	results.Cells[0].Evidence.HPA = specWith()
	assert.NotRegexp(t, "differs|not read|○|load", render(t, "table", results))
}

func TestATriggerThatIsNotReadNeverLooksLikeOneThatScaled(t *testing.T) {
	results := only("shop/reports", loadedCheck("2.12.1", "2.16.1"))
	assert.Zero(t, verdict.ExitStatus(results))
	for _, format := range []string{"table", "markdown"} {
		text := render(t, format, results)
		assert.Contains(t, text, "○ shop/reports", format)
		assert.Contains(t, text, "1 object on 2 pairs: 1 not read.", format)
		assert.Contains(t, text, "○ not read (KEDA got no value for a trigger, or", format)
		assert.NotRegexp(t, "✓|[Ww]orks", text, format)
	}
	assert.Contains(t, render(t, "junit", results), `tests="2" failures="0" errors="0" skipped="2"`)
	assert.Contains(t, render(t, "html", results), "Is accepted on all 2 compatible pairs; a trigger is not read on 2 pairs.")

	results.Cells[0].Triggers[1].Read = true
	assert.Contains(t, render(t, "table", results), "○ shop/reports")
	assert.Contains(t, render(t, "html", results), "Is accepted on all 2 compatible pairs; a trigger is not read on 1 pair.")
}

func TestAWorseMarkStaysAndItsTriggersStillCount(t *testing.T) {
	results := only("shop/reports", loadedCheck("2.12.1"))
	results.Cells[0].Verdict = matrix.VerdictUnexpected
	text := render(t, "table", results)
	assert.Contains(t, text, "! shop/reports")
	assert.Contains(t, text, "○ not read  trigger 2 (solr)")
	assert.Contains(t, text, "1 unexpected; 1 trigger not read in all.")
}

func TestTheWarningsOfLoadAreExplained(t *testing.T) {
	for _, warning := range []matrix.Warning{matrix.NeverScalesUp, matrix.NeverScalesDown, matrix.ScalingDiffers} {
		results := only("shop/api", loadedCheck("2.12.1"))
		results.Cells[0].Warnings = []matrix.Warning{warning}
		results.Cells[0].Evidence.Quotes = []matrix.Quote{{From: "keda-compat", Text: "the reason", Warning: warning}}
		for _, format := range textFormats() {
			assert.Contains(t, render(t, format, results), string(warning)+" (keda-compat): the reason", format)
		}
	}
}
